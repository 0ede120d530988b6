import { button, el, group, withAttributes } from '../../views/dom/base/elements.ts';
import { type Attempt, call } from './api.ts';
import type { Label, TraceRow } from './types.ts';

const USUAL_TAGS = ['wrong', 'unsupported', 'incomplete', 'wrong tool', 'tone'];

function textInput(label: string, value = ''): [HTMLElement, HTMLInputElement] {
  const input = Object.assign(el('input', 'field'), { value });
  return [el('label', 'review-field', label, input), input];
}

/** Pass and Fail save at once, and so does any change after one of them. */
export function labelForm(row: TraceRow, attempt: Attempt, onSaved: () => Promise<void>): HTMLElement {
  const { traceId, label } = row;
  let verdict = label?.verdict;
  const tags = label?.tags ?? [];
  const boxes = USUAL_TAGS.map((value) =>
    Object.assign(el('input'), { type: 'checkbox', value, checked: tags.includes(value) }),
  );
  const ownTags = tags.filter((tag) => !USUAL_TAGS.includes(tag));
  const [otherField, other] = textInput('Other tags, with commas', ownTags.join(', '));
  const [expectedField, expected] = textInput('A right answer contains', label?.expected);

  function draw(): void {
    for (const [value, element] of verdicts) withAttributes(element, { 'aria-pressed': value === row.label?.verdict });
    golden.disabled = !row.label;
  }

  const save = () =>
    attempt(async () => {
      const chosen = [...boxes.flatMap((box) => (box.checked ? box.value : [])), ...other.value.split(',')];
      const asked = { traceId, verdict, tags: chosen, expected: expected.value };
      const { label, updated } = await call<{ label: Label; updated: string[] }>('label', asked);
      row.label = label;
      draw();
      await onSaved();
      return `Saved as a ${verdict}${updated.length > 0 ? `, also in ${updated.join(' and ')}` : ''}.`;
    });

  const verdicts = (['pass', 'fail'] as const).map((value) => {
    const element = button(`button review-${value}`, value === 'pass' ? 'Pass' : 'Fail', () => {
      verdict = value;
      void save();
    });
    return [value, element] as const;
  });
  const golden = button('button', 'Add to golden set', () =>
    attempt(async () => {
      const { file, total, isNew } = await call<{ file: string; total: number; isNew: boolean }>('golden', { traceId });
      return `${isNew ? 'Added to' : 'Already in'} ${file}, which has ${total} ${total === 1 ? 'case' : 'cases'}.`;
    }),
  );

  const element = group(
    'review-form',
    'Label',
    group('review-row', 'Failure tags', ...boxes.map((box) => el('label', 'review-tag', box, box.value))),
    el('div', 'review-row', otherField, expectedField),
    el('div', 'review-row', ...verdicts.map(([, element]) => element), golden),
  );
  element.onchange = () => (verdict ? save() : attempt(async () => 'Not saved yet. Choose Pass or Fail.'));
  draw();
  return element;
}
