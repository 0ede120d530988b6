import 'runglass/styles.css';
import 'runglass/devtools.css';
import { createDevtools, mountDevtoolsPanel } from 'runglass/devtools';
import { mountThread } from 'runglass/dom';

const main = document.querySelector('main');
const stage = main.appendChild(document.createElement('div'));
let thread;
window.runglass = createDevtools({
  show(store) {
    thread?.dispose();
    thread = mountThread(stage, store);
  },
});
mountDevtoolsPanel(main, window.runglass);
