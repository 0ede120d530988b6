import '../browser/fixture.js';
import 'runglass/trust.css';
import { createElement } from 'react';
import { createRoot } from 'react-dom/client';
import { Thread } from 'runglass/react';
import { trust } from 'runglass/trust';

const source = (sourceId, url = `https://example.com/${sourceId}`) => ({ type: 'source-url', sourceId, url, title: sourceId });

/** Starts an answer that the test goes on with through `wire`. */
async function begin(options, text, markdown) {
  window.view?.dispose();
  window.chat({ plugins: [trust(options)], markdown });
  const { session, wire } = window;
  const number = wire.requests.length + 1;
  window.turn = session.send('Hello');
  await wire.request(number);
  wire.begin(text);
}

async function finish(...events) {
  window.wire.push(...events);
  window.wire.finish();
  await window.turn;
  await new Promise(requestAnimationFrame);
}

function mountElsewhere() {
  const { session, main } = window;
  const plugins = [trust()];
  const element = Object.assign(document.createElement('runglass-chat'), { session, options: { plugins } });
  main.append(element);
  createRoot(main.appendChild(document.createElement('div'))).render(createElement(Thread, { session, plugins }));
}

Object.assign(window, { source, begin, finish, mountElsewhere });
