// Opens a source at the passage that a claim rests on.
import { button, el, fill, link, withAttributes } from '../../views/dom/base/elements.ts';
import { trustCore } from './bindings.ts';
import type { Settings, Source } from './options.ts';

interface Passage {
  start: number;
  end: number;
  quoted: boolean;
}

export const titleOf = ({ title, filename, url, id }: Source, { strings }: Settings) =>
  title ?? filename ?? url ?? id ?? strings.source;

const urlOf = ({ url = '', passage = '' }: Source) => trustCore().passageUrl(url, passage);

/** The text between the start of a marker's paragraph or row and the marker. */
function claimBefore(opener: Element): string {
  const block = opener.closest('p, tr');
  if (!block) return '';
  const range = new Range();
  range.setStart(block, 0);
  range.setEndBefore(opener.parentElement as Element);
  return range.toString();
}

async function showSource(opener: Element, source: Source, reading: string | Promise<string>, settings: Settings) {
  const { strings } = settings;
  const title = titleOf(source, settings);
  const remark = withAttributes(el('p', 'source-remark', strings.loading), { role: 'status' });
  const body = withAttributes(el('div', 'source-text'), { dir: 'auto', tabindex: 0 });
  const close = button('button', strings.close, () => dialog.close());
  const original = source.url && link('chip', urlOf(source), strings.openOriginal);
  const dialog = el(
    'dialog',
    'source-dialog',
    el('div', 'source-head', el('h2', '', title), close),
    remark,
    body,
    original,
  );
  dialog.onclose = () => dialog.remove();
  opener.closest('.rg-root')?.append(withAttributes(dialog, { 'aria-label': title, closedby: 'any' }));
  dialog.showModal();

  const text = await Promise.resolve(reading).catch((error) => {
    reportError(error);
    return source.passage ?? '';
  });
  // A ranged citation quotes for its own claim, while a source's passage may be meant for another marker.
  const [quote, claim] = [source.passage ?? '', 'citedText' in source ? '' : claimBefore(opener)];
  const found: Passage | null = JSON.parse(trustCore().findPassage(text, quote, claim));
  if (!found) {
    fill(remark, text ? (quote || claim) && strings.noPassage : strings.noText);
    return fill(body, text);
  }
  const mark = el('mark', 'passage', text.slice(found.start, found.end));
  fill(remark, found.quoted ? strings.quotedPassage : strings.closestPassage);
  fill(body, text.slice(0, found.start), mark, text.slice(found.end));
  mark.scrollIntoView({ block: 'center' });
}

/** A link for a source on the web, and otherwise a button. */
export function sourceOpener(names: string, source: Source, settings: Settings): HTMLElement {
  function open(event: MouseEvent): void {
    const text = settings.read?.(source) ?? (source.url ? undefined : (source.passage ?? ''));
    if (text === undefined) return;
    event.preventDefault();
    void showSource(opener, source, text, settings);
  }
  const opener = source.url ? link(names, urlOf(source), '') : button(names, '', open);
  opener.onclick = open;
  return opener;
}
