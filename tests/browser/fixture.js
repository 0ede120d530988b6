import 'runglass/styles.css';
import './page.css';
import * as runglass from 'runglass';
import * as dom from 'runglass/dom';
import 'runglass/element';
import { speech } from 'runglass/speech';
import { createThreads, indexedDbStore } from 'runglass/threads';
import { createWire, frame, history } from './wire.js';

const main = document.querySelector('main');
const wire = createWire();

function chat(options, sessionOptions) {
  window.session = runglass.createSession({ protocol: 'ai-sdk', url: '/chat', fetch: wire.fetch, ...sessionOptions });
  window.view = dom.mountChat(main, window.session, options);
}

Object.assign(window, runglass, dom, {
  main,
  wire,
  chat,
  speech,
  createThreads,
  indexedDbStore,
  frame,
  earlier: history,
});
