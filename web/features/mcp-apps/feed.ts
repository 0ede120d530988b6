// Tells a view of its tool call, in the order that the protocol asks for.
import type { CallToolResult } from '@modelcontextprotocol/client';
import type { AppBridge } from '@modelcontextprotocol/ext-apps/app-bridge';
import type { ToolPart } from '../../session/snapshot.ts';
import { isRecord, valueText } from '../../views/dom/thread/value.ts';

export const textResult = (text: string, isError = false): CallToolResult => ({
  content: [{ type: 'text', text }],
  isError,
});

/** A backend may pass on an MCP result whole, or only its value. */
function resultOf({ status, output, error = '' }: ToolPart): CallToolResult {
  if (status === 'failed') return textResult(error, true);
  if (!isRecord(output)) return textResult(valueText(output));
  if (Array.isArray(output.content)) return output as CallToolResult;
  return { ...textResult(valueText(output)), structuredContent: output };
}

/** `whole` gives the result as the server sent it, where the page made the call. */
export function createFeed(bridge: AppBridge, whole: (toolCallId: string) => CallToolResult | undefined) {
  let hasInput = false;
  let ending: string | undefined;
  return (part: ToolPart): Promise<unknown> => {
    const { status, outcomeUnknown } = part;
    const input = { arguments: isRecord(part.input) ? part.input : {} };
    // The user may yet edit the arguments of a call that waits for approval.
    if (status === 'input_streaming' || status === 'awaiting_approval') return bridge.sendToolInputPartial(input);

    const isCancelled = status === 'cancelled' || status === 'rejected' || outcomeUnknown;
    const sent: Promise<void>[] = [];
    if (!hasInput && !isCancelled && status !== 'cancelling') {
      hasInput = true;
      sent.push(bridge.sendToolInput(input));
    }
    if (ending !== status && (isCancelled || status === 'completed' || status === 'failed')) {
      ending = status;
      const reason = outcomeUnknown ? 'outcome unknown' : status;
      sent.push(
        isCancelled ? bridge.sendToolCancelled({ reason }) : bridge.sendToolResult(whole(part.id) ?? resultOf(part)),
      );
    }
    return Promise.all(sent);
  };
}
