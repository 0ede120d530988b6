// biome-ignore-all assist/source/organizeImports: the refresh runtime must load before React DOM.
import { refresh } from './refresh.js';
import 'runglass/styles.css';
import '../browser/page.css';
import * as React from 'react';
import { flushSync } from 'react-dom';
import { createRoot, hydrateRoot } from 'react-dom/client';
import { createSession } from 'runglass';
import { createWire, frame } from '../browser/wire.js';
import { App } from './app.jsx';
import * as probes from './probes.jsx';

const main = document.querySelector('main');
const wire = createWire();
const h = React.createElement;
const strict = (element) => h(React.StrictMode, null, element);
const app = (props) =>
  h(App, { fetch: wire.fetch, onSession: (session) => Object.assign(window, { session }), ...props });

function render(element) {
  window.root ??= createRoot(main);
  flushSync(() => window.root.render(strict(element)));
}

function hydrate(element) {
  window.root = hydrateRoot(main, strict(element));
}

Object.assign(window, probes, { refresh, React, h, main, wire, frame, app, render, hydrate, createSession });
