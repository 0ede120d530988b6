// The drawer: scripts that play faults on purpose, and the devtools that pause and step through them.
import 'runglass/devtools.css';
import type { SnapshotSource } from 'runglass';
import { createDevtools, mountDevtoolsPanel } from 'runglass/devtools';
import { bundledScripts, type Script } from 'runglass/testing';
import { NOTES_URL, risks } from './contract.ts';
import { byId, create } from './page.ts';

/** The scripts cite this server's notes. The one on memory is left out, as it would quote what the user has deleted. */
const scripts: Script[] = JSON.parse(
  JSON.stringify(bundledScripts.filter(({ name }) => name !== 'remembers')).replaceAll(
    'https://example.com/notes/',
    NOTES_URL,
  ),
);

export function setUpDrawer(show: (store: SnapshotSource) => void) {
  const protocol = new URLSearchParams(location.search).get('protocol') === 'ag-ui' ? 'ag-ui' : 'ai-sdk';
  const devtools = createDevtools({ scripts, show, tools: risks });
  const [drawer, toggle] = [byId('drawer'), byId('drawer-toggle')];

  function scriptItem({ name, title, description = '' }: Script): HTMLElement {
    const button = create('button', '', title);
    button.onclick = () => devtools.play(name, { protocol });
    devtools.subscribe(() => {
      button.ariaCurrent = devtools.script === name ? 'true' : null;
    });
    return create('li', '', button, create('p', '', description));
  }

  byId('scripts').append(...scripts.map(scriptItem));
  mountDevtoolsPanel(byId('devtools'), devtools);
  toggle.onclick = () => {
    drawer.hidden = !drawer.hidden;
    toggle.ariaExpanded = String(!drawer.hidden);
  };
  Object.assign(window, { runglass: devtools });
  console.info('Type runglass.help() to play a conversation by hand.');

  return {
    endScript: devtools.clear,
    /** The script's messages as a model would get them, if it plays in the assistant's protocol. */
    history(): unknown[] | undefined {
      const messages = devtools.nextRequest()?.body.messages;
      return Array.isArray(messages) && messages[0].parts ? messages.slice(0, -1) : undefined;
    },
  };
}
