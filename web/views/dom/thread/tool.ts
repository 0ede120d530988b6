// A tool call: one line that expands to its input and output, and a note when it needs the reader.
import type { ToolLook, ToolPart } from '../../../session/snapshot.ts';
import { button, type Child, el, fill, whenChanged, withAttributes } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import { named, slotView } from '../base/slot.ts';
import { spelledText, startOf } from '../base/spelled.ts';
import { textEntry } from '../base/text-entry.ts';
import { card } from './card.ts';
import type { Context } from './context.ts';
import { pieceView } from './pieces.ts';
import type { Phrase, ThreadStrings } from './strings.ts';
import { isRecord, shownInput, valueBlock, valueSection } from './value.ts';

const HINT_CHARACTERS = 120;

const phrases: Record<ToolLook, Phrase> = {
  input_streaming: 'toolPreparing',
  awaiting_approval: 'toolNeedsApproval',
  awaiting_input: 'toolNeedsInput',
  running: 'toolRunning',
  cancelling: 'toolCancelling',
  completed: 'toolCompleted',
  failed: 'toolFailed',
  cancelled: 'toolCancelled',
  rejected: 'toolRejected',
  empty: 'toolEmpty',
  unknown: 'toolUnknown',
  expired: 'toolExpired',
  approved: 'toolApproved',
  declining: 'toolDeclining',
  undone: 'toolUndone',
};

const undoPhrases = { running: 'undoing', failed: 'undoFailed', unknown: 'undoUnknown' } as const;

export const lookOf = ({ look, status }: ToolPart): ToolLook => look ?? status;

export const toolStatusText = (part: ToolPart, strings: ThreadStrings): string => strings[phrases[lookOf(part)]];

/**
 * The hint beside a call's name: its first text argument. While a long argument grows, the hint is its size, because
 * reading the text would copy all of it on every frame.
 */
function hintFor({ input, status }: ToolPart, strings: ThreadStrings): string {
  const fields = isRecord(input) ? Object.values(input) : [input];
  if (status === 'input_streaming') {
    const growing = fields.at(-1);
    if (Array.isArray(growing)) return strings.items(growing.length);
    if (typeof growing === 'string' && growing.length > HINT_CHARACTERS) return strings.characters(growing.length);
  }
  return startOf(fields.find((field) => typeof field === 'string') ?? '', HINT_CHARACTERS);
}

function noteFor(part: ToolPart, { strings, interactive, dispatch }: Context, hasOwnView: boolean): Child[] {
  const toolCallId = part.id;
  const say = (text?: string) => text && el('p', '', text);
  const offer = (label: string, action: Parameters<typeof dispatch>[0]) =>
    interactive && button('button', label, () => dispatch(action));
  if (part.resolvedByUser) return [say(strings.resolvedByUser)];
  if (part.status === 'awaiting_approval' && part.approval?.decision) return [say(strings.decisionHeld)];
  if (part.undo !== 'done' && (part.undo || part.undoable)) {
    return [
      say(part.undo && [strings[undoPhrases[part.undo]], part.undoError].join(' ').trim()),
      part.undoable && offer(strings.undo, { type: 'undo', toolCallId }),
    ];
  }
  switch (lookOf(part)) {
    case 'unknown':
      return [
        say(strings.unknownNote),
        offer(strings.happened, { type: 'resolveOutcome', toolCallId, status: 'completed' }),
        offer(strings.didNotHappen, { type: 'resolveOutcome', toolCallId, status: 'cancelled' }),
      ];
    case 'empty':
      return [say(strings.emptyNote), offer(strings.emptyNextStep, { type: 'send', text: strings.emptyNextStep })];
    case 'awaiting_input': {
      if (hasOwnView) return [];
      const submit = (output: string) => dispatch({ type: 'respond', toolCallId, output });
      return [
        valueBlock(shownInput(part.input, part.inputText)).element,
        interactive && textEntry(strings.yourAnswer, strings.submit, { submit }).element,
      ];
    }
    case 'rejected':
      return [say(part.approval?.reason)];
    case 'failed':
      return [say(part.error)];
    case 'input_streaming':
    case 'awaiting_approval':
    case 'running':
    case 'cancelling':
    case 'completed':
    case 'cancelled':
    case 'expired':
    case 'approved':
    case 'declining':
    case 'undone':
      return [];
  }
}

export function toolView(context: Context): View<ToolPart> {
  const { strings, options } = context;
  let part: ToolPart;
  let own: View<ToolPart> | undefined;
  let inputSection: HTMLElement | undefined;
  const input = el('div', 'result');
  const output = el('div', 'result');

  const drawInput = whenChanged((value: unknown, inputText: string | undefined, isGrowing: boolean) => {
    // An input that is already clipped looks the same however much it grows.
    if (isGrowing && inputSection?.hasAttribute('data-clipped')) return;
    const latest = () => shownInput(part.input, part.inputText);
    inputSection =
      value === undefined ? undefined : valueSection(strings.input, shownInput(value, inputText), strings, latest);
    fill(input, inputSection);
  });
  const drawOutput = whenChanged((value: unknown, preliminary?: boolean) =>
    fill(
      output,
      value !== undefined && valueSection(preliminary ? strings.preliminaryOutput : strings.output, value, strings),
    ),
  );
  const drawBody = () => {
    drawInput(part.input, part.inputText, part.status === 'input_streaming');
    drawOutput(part.output, part.preliminary);
  };
  const head = card('call', drawBody);
  head.body.append(input, output);
  const drawLine = whenChanged((name: string, hint: string, status: string) =>
    head.drawLine(spelledText(name), spelledText(hint, false), status),
  );
  const note = el('div', 'note');
  const element = el('div', 'tool', head.element, note);

  const drawNote = (hasOwnView: boolean) => fill(note, ...noteFor(part, context, hasOwnView));
  let isPlain = true;
  function showPlain(shown: boolean): void {
    if (shown !== isPlain) drawNote(!shown);
    isPlain = shown;
  }

  const drawStatus = whenChanged((name: string, status: string, look: ToolLook, ..._noteFacts: unknown[]) => {
    const slot = named(options.tools, name);
    if (slot && !own) {
      own = slotView(slot, { dispatch: context.dispatch, showPlain });
      element.append(own.element);
    }
    withAttributes(element, { 'data-tool': name, 'data-status': status, 'data-look': look });
    drawNote(!isPlain);
  });

  return {
    element,
    update(next) {
      part = next;
      drawLine(part.title ?? part.name, hintFor(part, strings), toolStatusText(part, strings));
      drawStatus(part.name, part.status, lookOf(part), part.error, part.resolvedByUser, part.undo);
      if (head.element.open) drawBody();
      own?.update(part);
    },
    dispose: () => own?.dispose?.(),
  };
}

export function callView({ name }: ToolPart, context: Context): View<ToolPart> {
  const { toolCards, pieces } = context.options;
  return pieceView(named(toolCards, name) ?? pieces?.tool, context, { whole: () => toolView(context) });
}
