import type { Risk, ToolPart } from '../../session/snapshot.ts';
import type { UserAction } from '../../session/types.ts';
import { approvalView } from '../../views/dom/thread/approval.ts';
import type { ThreadOptions } from '../../views/dom/thread/context.ts';
import { threadStrings } from '../../views/dom/thread/strings.ts';

export type ConsentOptions = Pick<ThreadOptions, 'approvals' | 'strings'>;

export interface Request {
  name: string;
  input: Record<string, unknown>;
  risk: Risk;
  prompt: string;
}

/** Shows the usual approval card for what a view wants. Gives the input as approved, or nothing. */
export function askUser(
  parent: Element,
  { prompt, ...request }: Request,
  options: ConsentOptions,
  signal: AbortSignal,
): Promise<Request['input'] | undefined> {
  // A frame can post a Map or an undefined, which the card would not show. Only what it shows may run.
  request.input = JSON.parse(JSON.stringify(request.input));
  return new Promise((resolve) => {
    function close(action?: UserAction): void {
      card.dispose?.();
      card.element.remove();
      resolve(action?.type === 'approve' ? ((action.input as Request['input']) ?? request.input) : undefined);
    }
    const approval = { editable: true, prompt };
    const part: ToolPart = { ...request, key: 0, type: 'tool', id: '', status: 'awaiting_approval', approval };
    const strings = { ...threadStrings, ...options.strings };
    const card = approvalView(part, { options, strings, interactive: true, dispatch: close, refocus() {} }, false);
    card.update(part);
    parent.append(card.element);
    signal.addEventListener('abort', () => close());
  });
}
