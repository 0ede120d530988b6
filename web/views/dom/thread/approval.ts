// The card that asks whether a call may run. It shows every argument in full, and its buttons look alike.
import type { ToolPart } from '../../../session/snapshot.ts';
import { button, el, fill, group, whenChanged, withAttributes } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import { named, slotViews } from '../base/slot.ts';
import { spelled, spelledText } from '../base/spelled.ts';
import { argumentBox, argumentList, asArgument, inputJson } from './arguments.ts';
import type { Context } from './context.ts';
import { inputEditor } from './input-editor.ts';

/** `keepsDigits` is false where the approved input travels as a JavaScript value. */
export function approvalView(first: ToolPart, context: Context, keepsDigits = true): View<ToolPart> {
  const { strings, options, interactive, dispatch } = context;
  let part = first;
  let editor: ReturnType<typeof inputEditor> | undefined;
  const preview = slotViews([named(options.approvals, part.name)], context);
  for (const element of preview.elements) asArgument(element, strings.preview);
  const details = argumentBox(strings.input, strings.outOfView);
  const name = spelledText(part.name);
  const remarks = el('div', 'remarks');

  function drawDetails(): void {
    withAttributes(edit, { 'aria-pressed': Boolean(editor) });
    const asksAgain = !part.approval?.editable && el('p', 'remarks', strings.editAsksAgain);
    if (editor) details.show(...editor.elements, asksAgain);
    else details.show(...preview.elements, argumentList(inputJson(part), strings.input));
  }

  // The second click of a double click would land on the card that takes this one's place.
  const choice = (label: string, choose: () => void) =>
    button('button', label, (event) => event.detail < 2 && choose());
  const approve = choice(strings.approve(name), () => {
    const change = editor ? editor.read() : {};
    if (change) dispatch({ type: 'approve', toolCallId: part.id, ...change });
  });
  const edit = choice(strings.edit, () => {
    editor = editor ? undefined : inputEditor(inputJson(part), strings, keepsDigits);
    drawDetails();
    editor?.focus();
  });
  const cancel = choice(strings.cancel, () => dispatch({ type: 'reject', toolCallId: part.id }));

  const drawInput = whenChanged((_input: unknown, _inputText?: string) => {
    editor = undefined;
    drawDetails();
  });
  return {
    element: group(
      'prompt approval',
      `${strings.approval}: ${name}`,
      el(
        'div',
        'prompt-title',
        strings.approval,
        el('code', 'prompt-tool', spelled(part.name)),
        part.risk === 'irreversible' && el('span', 'risk', strings.irreversible),
      ),
      remarks,
      details.element,
      interactive && el('div', 'choices', approve, edit, cancel),
    ),
    update(next) {
      part = next;
      const { prompt, scope, expired = false } = part.approval ?? {};
      const lines = [prompt, scope?.length ? strings.scope(scope) : '', expired && strings.expired];
      fill(remarks, ...lines.map((line) => line && el('p', '', spelled(line, false))));
      approve.disabled = edit.disabled = expired;
      drawInput(part.input, part.inputText);
      preview.update(part);
    },
    dispose() {
      preview.dispose();
      details.dispose();
    },
  };
}
