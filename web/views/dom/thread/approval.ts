// The card that asks whether a call may run. It shows every argument in full, and its buttons look alike.
import { indented, isRoundedByParsing } from '../../../session/json-text.ts';
import type { ToolPart } from '../../../session/snapshot.ts';
import { choice } from '../base/choice.ts';
import { el, fill, group, whenChanged, withAttributes, withIcon } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import { named, slotViews } from '../base/slot.ts';
import { spelled, spelledText } from '../base/spelled.ts';
import { argumentBox, argumentList, asArgument, inputJson } from './arguments.ts';
import type { Context } from './context.ts';
import { inputEditor } from './input-editor.ts';
import { toolTitle } from './labels.ts';
import type { ThreadStrings } from './strings.ts';

export const APPROVAL_EDITS = 'call ';

/** The user's edit of a call's arguments. */
interface Draft {
  /** The arguments that it is an edit of. */
  original: string;
  saved?: string;
  /** What the boxes hold, while the editor is open. */
  typed?: string[];
}

type ApprovalContext = Pick<Context, 'options' | 'strings' | 'interactive' | 'dispatch'> & Partial<Context>;

/** The button names the action, unless that would make it look like one of the buttons near it. */
function approveLabel(part: ToolPart, strings: ThreadStrings): string {
  const action = part.labels?.action ?? toolTitle(part);
  const isTaken = [strings.send, strings.edit, strings.cancel, 'Approval'].includes(action);
  return strings.approve(spelledText(part.name), isTaken ? strings.approveUnnamed : action);
}

/** The arguments alone, for a card of the page's own. */
export function argumentsView({ strings }: Context): View<ToolPart> {
  const box = argumentBox(strings.input, strings.outOfView);
  const draw = whenChanged((json: string, schema: unknown) => box.show(argumentList(json, strings.input, schema)));
  return { ...box, update: (part) => draw(inputJson(part), part.approval?.inputSchema) };
}

/** `keepsDigits` is false where the approved input travels as a JavaScript value. */
export function approvalView(first: ToolPart, context: ApprovalContext, keepsDigits = true): View<ToolPart> {
  const { strings, options, interactive, dispatch, edits } = context;
  const schema = first.approval?.inputSchema;
  const editName = APPROVAL_EDITS + first.id;
  let part = first;
  let draft: Draft;
  let discarded: Draft | undefined;
  let editor: ReturnType<typeof inputEditor> | undefined;
  const preview = slotViews([named(options.approvals, part.name)], context);
  for (const element of preview.elements) asArgument(element, strings.preview);
  const details = argumentBox(strings.input, strings.outOfView);
  const remarks = el('div', 'remarks');
  const editNote = withAttributes(el('div', 'edit-note'), { role: 'status' });
  const problem = el('div', 'edit-problem');

  /** The fields that an approval of these arguments carries. */
  function changeTo(json: string): { input?: unknown; inputText?: string } {
    if (indented(json) === indented(draft.original)) return {};
    return isRoundedByParsing(json) ? { inputText: json } : { input: JSON.parse(json) };
  }

  function keep(next: Omit<Draft, 'original'>): void {
    draft = { ...next, original: draft.original };
    edits?.set(editName, draft.saved || draft.typed ? draft : undefined);
  }

  function drawPreview(): void {
    const { saved } = draft;
    preview.update(saved ? { ...part, input: JSON.parse(saved), inputText: changeTo(saved).inputText } : part);
  }

  function drawAllow(): void {
    const { allowable, editable, expired } = part.approval ?? {};
    // An edit that has to be asked for again approves nothing.
    allow.hidden = !allowable || Boolean(expired) || (!editable && Boolean(editor || draft.saved));
  }

  function draw(): void {
    const { original, saved, typed } = draft;
    editor = typed && inputEditor(saved ?? original, { strings, schema, keepsDigits }, typed);
    if (editor) details.show(...editor.elements);
    else details.show(...preview.elements, argumentList(saved ?? original, strings.input, schema));
    const say = (text: string | false | undefined) => text && el('p', '', text);
    fill(problem, editor?.problem);
    fill(
      editNote,
      say(!editor && (discarded ? strings.editDiscarded : saved && strings.editSaved)),
      say((editor || saved) && !part.approval?.editable && strings.editAsksAgain),
      discarded && restore,
      !editor && saved && revert,
    );
    withAttributes(edit, { 'aria-pressed': Boolean(editor) });
    editChoices.hidden = !editor;
    drawAllow();
    drawPreview();
  }

  /** Shows the card in another state, and moves the focus to where the user goes on. */
  function turnTo(next: Omit<Draft, 'original'>, dropped?: Draft): void {
    discarded = dropped;
    keep(next);
    draw();
    // The editor makes the card taller. jsdom cannot scroll.
    element.scrollIntoView?.({ block: 'nearest' });
    (editor ?? edit).focus();
  }

  function saveEdit(): void {
    const json = editor?.read();
    if (json !== undefined) turnTo({ saved: indented(json) === indented(draft.original) ? undefined : json });
  }

  function decide(forConversation?: true): void {
    const json = editor ? editor.read() : (draft.saved ?? draft.original);
    if (json === undefined) return;
    dispatch({
      type: 'approve',
      toolCallId: part.id,
      ...changeTo(json),
      ...(forConversation && { forConversation }),
    });
  }

  const discardEdit = () => turnTo({ saved: draft.saved }, draft.typed?.length ? draft : undefined);
  const approve = choice(approveLabel(part, strings), decide, 'button approve');
  const edit = choice(strings.edit, () => (editor ? saveEdit() : turnTo({ saved: draft.saved, typed: [] })));
  const cancel = choice(strings.cancel, () => dispatch({ type: 'reject', toolCallId: part.id }));
  const save = choice(strings.saveEdit, saveEdit);
  const discard = choice(strings.discardEdit, discardEdit);
  const editChoices = el('div', 'edit-choices', discard, save);
  const revert = choice(strings.revertEdit, () => turnTo({}, draft), 'link-button');
  const restore = choice(strings.restoreEdit, () => discarded && turnTo(discarded), 'link-button');
  const allow = choice(strings.allowForConversation, () => decide(true), 'link-button allow');

  const element = group(
    'prompt approval',
    `${strings.approval}: ${spelledText(part.title ?? part.name)}`,
    el(
      'div',
      'prompt-head',
      withIcon('shield', el('span', 'prompt-kind', strings.approval)),
      part.risk === 'irreversible' && el('span', 'risk', strings.irreversible),
    ),
    el('div', 'prompt-title', el('bdi', '', toolTitle(part)), ' ', el('code', 'prompt-tool', spelled(part.name))),
    remarks,
    details.element,
    problem,
    editChoices,
    editNote,
    interactive && el('div', 'choices', approve, edit, cancel),
    interactive && allow,
  );
  element.oninput = () => editor && keep({ saved: draft.saved, typed: editor.typed() });
  element.onkeydown = (event) => {
    if (event.key !== 'Escape' || event.isComposing || !editor) return;
    // A popup round the chat would close too.
    event.preventDefault();
    event.stopPropagation();
    discardEdit();
  };

  const drawInput = whenChanged((_input: unknown, _inputText?: string) => {
    const original = inputJson(part);
    const kept = edits?.get<Draft>(editName);
    draft = kept?.original === original && interactive ? kept : { original };
    discarded = undefined;
    draw();
  });
  return {
    element,
    update(next) {
      part = next;
      const { prompt, scope, expired = false, asksAgain } = part.approval ?? {};
      const lines = [
        prompt,
        scope?.length ? strings.scope(scope) : '',
        asksAgain && strings.asksAgain,
        expired && strings.expired,
      ];
      fill(remarks, ...lines.map((line) => line && el('p', '', spelled(line, false))));
      approve.disabled = edit.disabled = expired;
      drawInput(part.input, part.inputText);
      drawAllow();
      drawPreview();
    },
    dispose() {
      preview.dispose();
      details.dispose();
    },
  };
}
