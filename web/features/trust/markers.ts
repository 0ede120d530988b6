// Citation markers, and the chips of the sources that they name.

import type { SourcePart } from '../../session/snapshot.ts';
import { el, fill, whenChanged, withAttributes } from '../../views/dom/base/elements.ts';
import type { View } from '../../views/dom/base/list.ts';
import { trustCore } from './bindings.ts';
import type { Settings, Source } from './options.ts';
import { sourceOpener, titleOf } from './source.ts';

/** A source whose id is this short, such as `D12`, is labelled by that id. Any other gets a number. */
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

type Cited = [label: string, source?: Source];
export type Binder = (written: string) => Cited[];

export function drawMarker(element: Element, cited: Cited[], settings: Settings): void {
  const links = cited.flatMap(([label, source]) => [', ', markerLink(label, source, settings)]);
  element.className = 'citation rg-citation';
  fill(element, '[', ...links.slice(1), ']');
}

/** While an answer has no source at all, its `[1]` may be anything, and cites nothing. */
export function binderFor(sources: readonly SourcePart[]): Binder {
  const ids = JSON.stringify(sources.map(({ id }) => ({ id })));
  const known = new Map<string, Cited[]>();
  return (written) => {
    if (sources.length > 0 && !known.has(written)) {
      const bindings: { label: string; source?: number }[] = JSON.parse(trustCore().bindMarker(written, ids));
      known.set(
        written,
        bindings.map(({ label, source = -1 }) => [label, sources[source]]),
      );
    }
    return known.get(written) ?? [];
  };
}

/** It is drawn again only when a source that it names has changed. */
export function markerView(written: string, settings: Settings): View<Binder> {
  const element = el('span');
  let cited: Cited[] = [];
  const draw = whenChanged((..._sources: unknown[]) =>
    cited.length > 0 ? drawMarker(element, cited, settings) : fill(element, written),
  );
  return {
    element,
    update(binder) {
      cited = binder(written);
      draw(...cited.flat());
    },
  };
}

export function sourceChip(source: SourcePart, label: string, settings: Settings): HTMLElement {
  const chip = sourceOpener('chip', source, settings);
  chip.prepend(el('span', 'badge', label), el('span', 'chip-label', titleOf(source, settings)));
  return chip;
}
