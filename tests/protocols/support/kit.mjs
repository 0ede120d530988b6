import { createSession } from 'runglass';
import { createAgentServer, memoryStore } from 'runglass/server';

/** A session whose server is the kit, with this agent. `fetchThrough` may change each response on its way. */
export function throughKit(t, protocol, run, fetchThrough = (response) => response) {
  const server = createAgentServer({ protocol, owner: () => 'ada', store: memoryStore(), run });
  const url = 'http://localhost/api/chat';
  const session = createSession({
    protocol,
    url,
    cancel: `${url}/cancel`,
    lookup: `${url}/lookup`,
    resume: `${url}/resume?threadId={threadId}&runId={runId}`,
    fetch: async (target, init) => fetchThrough(await server.fetch(new Request(target, init)), init),
  });
  t.after(() => session.dispose());
  return session;
}
