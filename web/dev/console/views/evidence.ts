// Checks and artifacts by reference. Nothing is fetched until one is opened.
import { button, el, fill, withAttributes } from '../../../views/dom/base/elements.ts';
import { createList, type View } from '../../../views/dom/base/list.ts';
import { type ConsoleStrings, hasEnded } from '../strings.ts';
import type { Evidence, Reference, RunSummary, WatchedRun } from '../types.ts';
import { badge, code, note, panel, redrawn, scrollable } from './parts.ts';

interface Item extends Reference {
  key: string;
  state?: string;
  remark?: string;
}

/** Each run of a check is an item of its own, so a later run never takes the place of a log that is being read. */
function itemsOf(summary: RunSummary, opened: Item | undefined, strings: ConsoleStrings): Item[] {
  const { checkRuns, artifacts } = summary;
  const checks: Item[] = checkRuns.map(({ name: ref, attempt, outcome }) => ({
    ...{ kind: 'check', ref, attempt },
    state: outcome === 'pending' && hasEnded(summary) ? 'missing' : outcome,
    key: `check ${attempt} ${ref}`,
  }));
  const others: Item[] = artifacts.map((ref) => ({ kind: 'artifact', ref, key: `artifact ${ref}` }));
  if (opened && ![...checks, ...others].some(({ key }) => key === opened.key)) {
    (opened.kind === 'check' ? checks : others).unshift(opened);
  }
  const repeated = new Set(checks.flatMap(({ ref, attempt = 1 }) => (attempt > 1 ? ref : [])));
  const numbered = (item: Item) =>
    repeated.has(item.ref) ? { ...item, remark: strings.attempt(item.attempt ?? 1) } : item;
  return [...checks.map(numbered), ...others];
}

function listing({ format, lines }: Evidence, label: string, strings: ConsoleStrings): HTMLElement {
  if (lines.length === 0) return note(strings.emptyEvidence);
  const drawn = lines.map(({ kind, text, before, after, count }) => {
    const line = el('div', '', count ? strings.omittedLines(count) : text);
    return withAttributes(line, { 'data-kind': kind, 'data-before': before, 'data-after': after });
  });
  return scrollable(el('div', `op-listing op-${format}`, el('div', '', ...drawn)), label);
}

export function evidenceView(run: WatchedRun, strings: ConsoleStrings): View<RunSummary> {
  const references = el('ul', 'op-references');
  const empty = note(strings.notReported);
  const viewer = el('div');
  let opened: Item | undefined;
  let fetching: AbortController | undefined;

  async function open(item: Item | undefined): Promise<void> {
    opened = item;
    fetching?.abort();
    fetching = new AbortController();
    const { signal } = fetching;
    fill(viewer, item && note(strings.loading));
    update(run.getSnapshot());
    if (!item) return;
    const shown = await run.fetchEvidence(item, signal).then(
      (evidence) => listing(evidence, item.ref, strings),
      (error) => withAttributes(note(strings.loadFailed(String(error?.message ?? error))), { role: 'alert' }),
    );
    if (!signal.aborted) fill(viewer, shown);
  }

  const list = createList<Item>(references, (first) => {
    let item = first;
    const toggle = () => void open(opened?.key === item.key ? undefined : item);
    const chip = run.resolves ? button('chip', '', toggle) : el('span', 'chip');
    const draw = redrawn(chip, ({ ref, remark, state }: Item) => [
      code(ref),
      remark && el('span', 'op-aside', remark),
      state && badge(strings, state),
    ]);
    return {
      element: el('li', '', chip),
      update(latest) {
        item = latest;
        draw(item);
        if (run.resolves) withAttributes(chip, { 'aria-pressed': opened?.key === item.key });
      },
    };
  });

  function update(summary: RunSummary): void {
    const items = itemsOf(summary, opened, strings);
    list.update(items);
    empty.hidden = items.length > 0;
    // A check that was opened while it was pending has more in its log once it has finished.
    const current = items.find(({ key }) => key === opened?.key);
    if (current?.state !== opened?.state) void open(current);
  }

  const element = panel('evidence', strings.evidence, references, empty, viewer);
  return { element, update, dispose: () => fetching?.abort() };
}
