// What a call has to tell the reader, or to ask of them, below its line.
import type { ToolPart } from '../../../session/snapshot.ts';
import type { UserAction } from '../../../session/types.ts';
import { choice } from '../base/choice.ts';
import { type Child, el } from '../base/elements.ts';
import { textEntry } from '../base/text-entry.ts';
import type { Context } from './context.ts';
import { isReplaced, lookOf } from './labels.ts';
import { shownInput, valueSection } from './value.ts';

const undoPhrases = { running: 'undoing', failed: 'undoFailed', unknown: 'undoUnknown' } as const;

export function noteFor(part: ToolPart, { strings, interactive, dispatch }: Context, hasOwnView: boolean): Child[] {
  const toolCallId = part.id;
  const say = (text?: string | false) => text && el('p', '', text);
  const offer = (label: string, action: UserAction) => interactive && choice(label, () => dispatch(action));
  const allowed = say(part.approval?.byAllowance && strings.byAllowance);
  if (part.resolvedByUser) return [say(strings.resolvedByUser)];
  if (part.status === 'awaiting_approval' && part.approval?.decision) return [allowed || say(strings.decisionHeld)];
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
    case 'empty': {
      const send = () => {
        // Unlike the other actions, a message is never refused for having gone before.
        dispatch({ type: 'send', text: strings.emptyNextStep });
        broaden.hidden = true;
      };
      const broaden = choice(strings.emptyNextStep, send, 'button broaden');
      return [say(strings.emptyNote), interactive && broaden];
    }
    case 'awaiting_input': {
      if (hasOwnView) return [];
      const submit = (output: string) => dispatch({ type: 'respond', toolCallId, output });
      return [
        valueSection('', shownInput(part.input, part.inputText), strings),
        interactive && textEntry(strings.yourAnswer, strings.submit, { submit }).element,
      ];
    }
    case 'rejected':
    case 'replaced':
      return [say(isReplaced(part) ? strings.replacedNote : part.approval?.reason)];
    case 'failed':
      return [say(part.error)];
    case 'running':
    case 'completed':
      return [allowed];
    case 'input_streaming':
    case 'awaiting_approval':
    case 'cancelling':
    case 'cancelled':
    case 'expired':
    case 'approved':
    case 'declining':
    case 'undone':
      return [];
  }
}
