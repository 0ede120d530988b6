// What stands above and below an answer: the note on unsourced sentences, an abstention, and the support level.
import { button, el, fill, group, withAttributes } from '../../views/dom/base/elements.ts';
import type { SupportLevel } from './assess.ts';
import type { TrustStrings } from './options.ts';

export const note = (text: string) => el('p', 'trust-note', text);

export function hiddenNotice(count: number, strings: TrustStrings, onToggle: (shown: boolean) => void): HTMLElement {
  let shown = false;
  const text = el('span', '', strings.hiddenNote(count));
  const toggle = button('button', strings.show, () => {
    shown = !shown;
    fill(text, shown ? strings.unsourcedNote(count) : strings.hiddenNote(count));
    fill(toggle, shown ? strings.hide : strings.show);
    onToggle(shown);
  });
  return el('p', 'trust-note', text, toggle);
}

export function abstentionCard(signal: unknown, strings: TrustStrings): HTMLElement {
  const { reason, nextStep } = Object(signal);
  const said = (value: unknown, otherwise: string) => (typeof value === 'string' && value.trim() ? value : otherwise);
  return group(
    'abstention',
    strings.abstained,
    el('strong', '', strings.abstained),
    el('p', '', said(reason, strings.abstainedReason)),
    el('p', '', el('strong', '', strings.nextStep), ' ', said(nextStep, strings.usualNextStep)),
  );
}

export const levelBadge = (level: SupportLevel, strings: TrustStrings) =>
  withAttributes(el('p', 'level', strings[level]), { 'data-level': level });
