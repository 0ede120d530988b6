import 'runglass/styles.css';
import 'runglass/threads.css';
import './page.css';
import * as React from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { createSession } from 'runglass';
import * as dom from 'runglass/dom';
import 'runglass/element';
import * as kit from 'runglass/react';
import * as stored from 'runglass/threads';
import { createWire, frame, history } from '../browser/wire.js';
import * as samples from './samples.jsx';

const main = document.querySelector('main');
const wire = createWire();

function open(options) {
  window.session = createSession({ url: '/chat', fetch: wire.fetch, ...options });
  return window.session;
}

function render(Component, props) {
  window.root ??= createRoot(main);
  const element = <Component session={window.session} {...props} />;
  flushSync(() => window.root.render(<React.StrictMode>{element}</React.StrictMode>));
}

const answered = (text) => [history(1)[0], { id: 'a', role: 'assistant', parts: [{ type: 'text', text }] }];

Object.assign(window, dom, stored, samples, { kit, React, main, wire, frame, begin: open, render, answered });
