// Checks and artifacts by reference. Nothing is fetched until one is opened.
import { button, el, fill, withAttributes } from '../../../views/dom/base/elements.ts';
import { createList, type View } from '../../../views/dom/base/list.ts';
import type { ConsoleStrings } from '../strings.ts';
import type { Evidence, Reference, RunSummary, WatchedRun } from '../types.ts';
import { badge, code, note, panel, redrawn, scrollable } from './parts.ts';

interface Item extends Reference {
  key: string;
  state?: string;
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
    const draw = redrawn(chip, ({ ref, state }: Item) => [code(ref), state && badge(strings, state)]);
    return {
      element: el('li', '', chip),
      update(latest) {
        item = latest;
        draw(item);
        if (run.resolves) withAttributes(chip, { 'aria-pressed': opened?.key === item.key });
      },
    };
  });

  function update({ acceptance, artifacts }: RunSummary): void {
    const items: Item[] = [
      ...acceptance.checks.map(({ name, outcome }) => ({ kind: 'check' as const, ref: name, state: outcome })),
      ...artifacts.map((ref) => ({ kind: 'artifact' as const, ref })),
    ].map((item) => ({ ...item, key: `${item.kind} ${item.ref}` }));
    list.update(items);
    empty.hidden = items.length > 0;
    // A check that has run again has another log.
    const current = items.find(({ key }) => key === opened?.key);
    if (current?.key !== opened?.key || current?.state !== opened?.state) void open(current);
  }

  const element = panel('evidence', strings.evidence, references, empty, viewer);
  return { element, update, dispose: () => fetching?.abort() };
}
