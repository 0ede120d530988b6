// Four coding runs at once, in the native protocol. `?pace=0` plays them with no waits.
import 'runglass/styles.css';
import 'runglass/console.css';
import './page.css';
import '../navigation.ts';
import { createConsole, mountConsole } from 'runglass/console';
import { scriptedBackend } from './backend.ts';
import { diffs } from './evidence.ts';
import { scripts } from './scripts.ts';

const find = <Target extends HTMLElement>(selector: string) => document.querySelector(selector) as Target;
const say = (text: string) => find('#notice').replaceChildren(text);
const pace = Number(new URLSearchParams(location.search).get('pace') ?? 1);

const backends = new Map(scripts.map(({ id, steps }) => [id, scriptedBackend(steps, pace)]));

const runs = createConsole({
  resolve({ runId, kind, ref, attempt }) {
    const text = kind === 'check' ? backends.get(runId)?.logOf(ref, attempt) : diffs.get(ref);
    return text ?? 'This check has not run yet, so it has no log.';
  },
  onNotice: ({ title, body }) => say(`${title} · ${body}`),
  longRunMs: 3000,
  parkedAfterMs: 60_000,
});

for (const { id, title } of scripts) {
  const session = runs.createSession({
    ...{ protocol: 'native', threadId: id, title },
    ...backends.get(id)?.sessionOptions,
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
    // The sample diffs and logs belong to the sample runs, whatever references the file has.
    runs.load(new Uint8Array(await file.arrayBuffer()), { title: file.name, resolves: false });
    say(`${file.name} is at the end of the list.`);
  } catch (error) {
    say(`${file.name}: ${(error as Error).message}`);
  }
  picker.value = '';
};
