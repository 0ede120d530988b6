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
const notice = find('#notice');
const introduction = notice.textContent;
const pace = Number(new URLSearchParams(location.search).get('pace') ?? 1);

const backends = new Map(scripts.map(({ id, steps }) => [id, scriptedBackend(steps, pace)]));

const runs = createConsole({
  resolve({ runId, kind, ref, attempt }) {
    const text = kind === 'check' ? backends.get(runId)?.logOf(ref, attempt) : diffs.get(ref);
    return text ?? 'This check has not run yet, so it has no log.';
  },
  onNotice: ({ runId, title, body }) => say(`${title} · ${body}`, runId),
  longRunMs: 3000,
  parkedAfterMs: 60_000,
});

const nextStepOf = (runId: string) => runs.run(runId)?.getSnapshot().next;
let isOutOfDate = () => false;

/** What is said about a run is taken back once that run has moved on. */
function say(text: string | null, runId?: string): void {
  notice.textContent = text;
  const step = runId && nextStepOf(runId);
  isOutOfDate = () => runId !== undefined && nextStepOf(runId) !== step;
}
runs.subscribe(() => isOutOfDate() && say(introduction));

for (const { id, title } of scripts) {
  const session = runs.createSession({
    ...{ protocol: 'native', threadId: id, title },
    ...backends.get(id)?.sessionOptions,
    limits: { reconnects: 2 },
  });
  void session.send(title);
}
const board = mountConsole(find('main'), runs);

find('#restart').onclick = () => location.reload();
const picker = find<HTMLInputElement>('#open');
picker.onchange = async () => {
  const [file] = picker.files ?? [];
  if (!file) return;
  try {
    // The sample diffs and logs belong to the sample runs, whatever references the file has.
    const [run] = runs.load(new Uint8Array(await file.arrayBuffer()), { title: file.name, resolves: false });
    if (run) board.show(run);
    say(run ? `Opened ${file.name}.` : `${file.name} has no runs.`, run?.id);
  } catch (error) {
    say(`${file.name} could not be opened. ${(error as Error).message}`);
  }
  picker.value = '';
};
