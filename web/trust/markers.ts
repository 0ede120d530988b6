// Citation markers, and the chips of the sources that they name.
import { el, fill, withAttributes } from '../dom/base/elements.ts';
import type { SourcePart } from '../session/snapshot.ts';
import { trustCore } from './bindings.ts';
import type { Settings, Source } from './options.ts';
import { sourceOpener, titleOf } from './source.ts';

/** An id as short as `D12` is what the markers use. */
const LABEL_SIZE_MAX = 4;

export const labelOf = ({ id }: SourcePart, index: number) => (id && id.length <= LABEL_SIZE_MAX ? id : `${index + 1}`);

function markerLink(label: string, source: Source | undefined, settings: Settings): HTMLElement {
  const { strings } = settings;
  if (!source) return withAttributes(el('span', 'cite-missing', label), { title: strings.missingSource });
  const opener = sourceOpener('cite', source, settings);
  const host = opener.textContent?.trim();
  const name = strings.openSource(label, titleOf(source, settings)) + (host ? ` (${host})` : '');
  fill(opener, label);
  return withAttributes(opener, { title: name, 'aria-label': name });
}

export function drawMarker(element: Element, cited: [label: string, source?: Source][], settings: Settings): void {
  const links = cited.flatMap(([label, source]) => [', ', markerLink(label, source, settings)]);
  element.className = 'citation rg-citation';
  fill(element, '[', ...links.slice(1), ']');
}

/** While an answer has no source at all, its `[1]` may be anything, and stays as it was written. */
export function bindMarker(element: Element, text: string, sources: readonly SourcePart[], settings: Settings): void {
  if (sources.length === 0) {
    fill(element, text);
    return;
  }
  const ids = JSON.stringify(sources.map(({ id }) => ({ id })));
  const bindings: { label: string; source?: number }[] = JSON.parse(trustCore().bindMarker(text, ids));
  drawMarker(
    element,
    bindings.map(({ label, source = -1 }) => [label, sources[source]]),
    settings,
  );
}

export function sourceChip(source: SourcePart, label: string, settings: Settings): HTMLElement {
  const chip = sourceOpener('chip', source, settings);
  chip.prepend(el('span', 'badge', label), el('span', 'chip-label', titleOf(source, settings)));
  return chip;
}
