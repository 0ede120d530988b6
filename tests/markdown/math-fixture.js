// The documented set-up for formulas, in the page and in the custom element.
import { mountMarkdown } from 'runglass/dom';
import 'runglass/element';
import { math } from 'runglass/math';
import 'runglass/markdown.css';

document.documentElement.style.cssText = 'color-scheme: light dark; background: Canvas; font: 16px/1.55 sans-serif';
const main = document.querySelector('main');

window.show = {
  page: (text) => mountMarkdown(main.appendChild(document.createElement('div')), { extras: [math()] }).end(text),
  element(text) {
    const chat = document.createElement('runglass-chat');
    chat.sessionOptions = {
      url: '/unused',
      protocol: 'ai-sdk',
      messages: [{ id: 'a', role: 'assistant', parts: [{ type: 'text', text }] }],
    };
    chat.options = { markdown: { extras: [math()] } };
    main.style.height = '90vh';
    main.append(chat);
  },
};
