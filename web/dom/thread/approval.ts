// Asks whether a call may run. It shows every argument in full, and favours no answer.
import type { ToolPart } from '../../session/snapshot.ts';
import { button, el, fill, group, whenChanged, withAttributes } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import { named, slotViews } from '../base/slot.ts';
import type { Context } from './context.ts';
import type { ThreadStrings } from './strings.ts';
import { isRecord, valueBlock, valueText } from './value.ts';

/** Text is edited as text, and any other value as JSON. */
function fieldEditor(name: string, original: unknown, strings: ThreadStrings) {
  const field = withAttributes(el('textarea', 'field'), { rows: 1, dir: 'auto' });
  field.value = valueText(original);
  // A text box rewrites line ends, so a field that was left alone keeps its own value.
  const untouched = field.value;
  return {
    field,
    element: el('label', 'labelled', el('span', '', name), field),
    read(): unknown {
      field.setCustomValidity('');
      if (field.value === untouched) return original;
      try {
        return typeof original === 'string' ? field.value : JSON.parse(field.value);
      } catch {
        field.setCustomValidity(strings.invalidJson);
        return undefined;
      }
    },
  };
}

function inputEditor(input: unknown, strings: ThreadStrings) {
  const names = isRecord(input) ? Object.keys(input) : [];
  const editors =
    isRecord(input) && names.length > 0
      ? names.map((name) => fieldEditor(name, input[name], strings))
      : [fieldEditor(strings.input, input, strings)];
  return {
    elements: editors.map((editor) => editor.element),
    focus: () => editors[0]?.field.focus(),
    /** The fields to add to the approval, or undefined while one of them is not valid. */
    read(): { input?: unknown } | undefined {
      const values = editors.map((editor) => editor.read());
      if (!editors.every((editor) => editor.field.reportValidity())) return undefined;
      const edited =
        names.length > 0 ? Object.fromEntries(names.map((name, index) => [name, values[index]])) : values[0];
      return JSON.stringify(edited) === JSON.stringify(input) ? {} : { input: edited };
    },
  };
}

export function approvalView(first: ToolPart, context: Context): View<ToolPart> {
  const { strings, options, interactive, dispatch } = context;
  let part = first;
  let editor: ReturnType<typeof inputEditor> | undefined;
  const preview = slotViews([named(options.approvals, part.name)], context);
  const details = withAttributes(group('arguments', strings.input), { tabindex: 0 });
  const remarks = el('div', 'remarks');

  function drawDetails(): void {
    withAttributes(edit, { 'aria-pressed': Boolean(editor) });
    const asksAgain = !part.approval?.editable && el('p', 'remarks', strings.editAsksAgain);
    fill(
      details,
      ...(editor ? [...editor.elements, asksAgain] : [...preview.elements, valueBlock(part.input).element]),
    );
  }

  // The second click of a double click would land on the card that takes this one's place.
  const choice = (label: string, choose: () => void) =>
    button('button', label, (event) => event.detail < 2 && choose());
  const approve = choice(strings.approve(part.name), () => {
    const change = editor ? editor.read() : {};
    if (change) dispatch({ type: 'approve', toolCallId: part.id, ...change });
  });
  const edit = choice(strings.edit, () => {
    editor = editor ? undefined : inputEditor(part.input, strings);
    drawDetails();
    editor?.focus();
  });
  const cancel = choice(strings.cancel, () => dispatch({ type: 'reject', toolCallId: part.id }));

  const drawInput = whenChanged((_input: unknown) => {
    editor = undefined;
    drawDetails();
  });
  return {
    element: group(
      'prompt approval',
      `${strings.approval}: ${part.name}`,
      el(
        'div',
        'prompt-title',
        strings.approval,
        el('code', 'prompt-tool', part.name),
        part.risk === 'irreversible' && el('span', 'risk', strings.irreversible),
      ),
      remarks,
      details,
      interactive && el('div', 'choices', approve, edit, cancel),
    ),
    update(next) {
      part = next;
      const { prompt, scope, expired = false } = part.approval ?? {};
      const lines = [prompt, scope?.length ? strings.scope(scope) : '', expired && strings.expired];
      fill(remarks, ...lines.map((line) => line && el('p', '', line)));
      approve.disabled = edit.disabled = expired;
      drawInput(part.input);
      preview.update(part);
    },
    dispose: preview.dispose,
  };
}
