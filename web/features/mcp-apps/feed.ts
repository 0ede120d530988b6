// Tells a view of its tool call, in the order that the protocol asks for: partial arguments, then the whole ones, once,
// then the result or the cancellation.
import type { AppBridge } from '@modelcontextprotocol/ext-apps/app-bridge';
import type { ToolPart } from '../../session/snapshot.ts';
import { report } from '../../views/dom/base/slot.ts';
import { isRecord } from '../../views/dom/thread/value.ts';
import { resultForView } from './results.ts';

/** A backend's call looks as if it runs until its request for approval comes, which as a rule is at once. */
const APPROVAL_WAIT_MS = 500;

export interface Feed {
  update(part: ToolPart): void;
  close(): void;
}

const mayYetAsk = ({ status, risk, approval, preliminary }: ToolPart) =>
  status === 'running' && risk !== 'read' && !approval && !preliminary;

/** `restart` is called if the arguments change after the view has had them whole, which cannot be taken back. */
export function createFeed(bridge: AppBridge, restart: () => void): Feed {
  let latest: ToolPart;
  let wholeInput: string | undefined;
  let ending: string | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let hasWaited = false;

  function endWait(): void {
    hasWaited = true;
    update(latest);
  }

  function tell(part: ToolPart): Promise<unknown> | undefined {
    const { status, outcomeUnknown } = part;
    const input = { arguments: isRecord(part.input) ? part.input : {} };
    if (wholeInput !== undefined && wholeInput !== JSON.stringify(input)) return void restart();

    const waits = mayYetAsk(part) && !hasWaited;
    if (waits) timer ??= setTimeout(endWait, APPROVAL_WAIT_MS);
    // The user may yet edit the arguments of a call that waits for approval.
    if (waits || status === 'input_streaming' || status === 'awaiting_approval') {
      return wholeInput === undefined && ending === undefined ? bridge.sendToolInputPartial(input) : undefined;
    }

    const isCancelled = status === 'cancelled' || status === 'rejected' || outcomeUnknown;
    const sent: Promise<void>[] = [];
    if (wholeInput === undefined && !isCancelled && status !== 'cancelling') {
      wholeInput = JSON.stringify(input);
      sent.push(bridge.sendToolInput(input));
    }
    if (ending !== status && (isCancelled || status === 'completed' || status === 'failed')) {
      ending = status;
      const reason = outcomeUnknown ? 'outcome unknown' : status;
      sent.push(isCancelled ? bridge.sendToolCancelled({ reason }) : bridge.sendToolResult(resultForView(part)));
    }
    return Promise.all(sent);
  }

  function update(part: ToolPart): void {
    latest = part;
    tell(part)?.catch(report);
  }

  return { update, close: () => clearTimeout(timer) };
}
