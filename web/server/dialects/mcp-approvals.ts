// The approvals of OpenAI Responses. The provider runs whichever MCP call the request's own items ask for and approve.
import { type Json, objectsIn } from '../http.ts';
import type { Outcome } from '../ledger.ts';
import { type Decision, decoded, freshOpening, type Observer, type Opening, type ShownCall } from './dialect.ts';

const shownIn = ({ id, name, arguments: source, server_label }: Json): ShownCall => ({
  toolCallId: id,
  name,
  input: decoded(source),
  source,
  server: server_label,
});

export function observeMcp({ type, item }: Json, observer: Observer): void {
  if (type !== 'response.output_item.done') return;
  if (item?.type === 'mcp_approval_request') {
    const { source, server, ...facts } = shownIn(item);
    observer.call({ ...facts, guarded: false });
    observer.approval(item.id, item.id, { source, server, editable: false });
  }
  if (item?.type === 'mcp_call' && item.approval_request_id) {
    const { error, output } = item;
    const outcome: Outcome = error
      ? { status: 'failed', error: String(error.message ?? error) }
      : { status: 'completed', output };
    observer.result(item.approval_request_id, outcome);
  }
}

export function mcpOpening(body: Json): Opening {
  const items = objectsIn(body.input);
  const ofType = (type: string) => items.filter((item) => item.type === type);
  const requests = new Map(ofType('mcp_approval_request').map((item) => [item.id, shownIn(item)]));
  const carriedOut = new Set(ofType('mcp_call').map((item) => item.approval_request_id));
  const lastMessage = items.findLastIndex(({ role }) => role);
  const decisions = items.flatMap(({ type, approve, approval_request_id: id }, index): Decision[] => {
    if (type !== 'mcp_approval_response' || carriedOut.has(id)) return [];
    const about = { approvalId: String(id), shown: requests.get(id) };
    return [approve ? { ...about, kind: 'approved' } : { ...about, kind: 'denied', isOld: index < lastMessage }];
  });
  return { ...freshOpening(), decisions };
}
