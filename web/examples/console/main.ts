// Four coding runs at once, in the native protocol. `?pace=0` plays them with no waits.
import 'runglass/styles.css';
import 'runglass/console.css';
import './page.css';
import { createConsole, mountConsole } from 'runglass/console';
import { scriptedRun } from './backend.ts';
import { evidenceFor } from './evidence.ts';
import { scripts } from './scripts.ts';

const find = <Target extends HTMLElement>(selector: string) => document.querySelector(selector) as Target;
const say = (text: string) => find('#notice').replaceChildren(text);
const pace = Number(new URLSearchParams(location.search).get('pace') ?? 1);

const runs = createConsole({
  resolve: ({ runId, ref }) => evidenceFor(ref, runs.run(runId)?.getSnapshot().acceptance.checks ?? []),
  onNotice: ({ title, body }) => say(`${title} · ${body}`),
  longRunMs: 3000,
  parkedAfterMs: 60_000,
});

for (const { id, title, play } of scripts) {
  const session = runs.createSession({
    ...{ protocol: 'native', threadId: id, title },
    ...{ url: '/runs', resume: '/runs/{runId}', fetch: scriptedRun(id, play, pace) },
    limits: { reconnects: 2 },
  });
  void session.send(title);
}
mountConsole(find('main'), runs);

find('#restart').onclick = () => location.reload();
const picker = find<HTMLInputElement>('#open');
picker.onchange = async () => {
  const [file] = picker.files ?? [];
  if (!file) return;
  try {
    runs.load(new Uint8Array(await file.arrayBuffer()), { title: file.name });
    say(`${file.name} is at the end of the list.`);
  } catch (error) {
    say(`${file.name}: ${(error as Error).message}`);
  }
  picker.value = '';
};
