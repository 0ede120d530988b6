import { mountMarkdown } from 'runglass/dom';
import { highlight } from 'runglass/highlight';
import 'runglass/markdown.css';

Object.assign(window, {
  /** Mounts a view in a box that scrolls, which may be in a shadow root. */
  mount(options, isInShadow) {
    const host = document.querySelector('main').appendChild(document.createElement('div'));
    window.box = (isInShadow ? host.attachShadow({ mode: 'open' }) : host).appendChild(document.createElement('div'));
    box.style.cssText = 'height: 300px; overflow: auto';
    window.view = mountMarkdown(box.appendChild(document.createElement('div')), { extras: [highlight(options)] });
  },
  /** The colour of each character in the code that is not blank. */
  colours() {
    const walker = document.createTreeWalker(box.querySelector('code'), NodeFilter.SHOW_TEXT);
    const found = [];
    while (walker.nextNode()) {
      const { data, parentElement } = walker.currentNode;
      found.push(...[...data.replace(/\s/g, '')].map((character) => character + parentElement.style.color));
    }
    return found;
  },
});
