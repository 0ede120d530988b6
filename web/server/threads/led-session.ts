// The session that a server runs for a thread. It is the page's own kind, with the kit's routes called in the process.
import type { DeviceSetup } from '../../features/threads/remote/contract.ts';
import type { Protocol, SessionOptions } from '../../session/options.ts';
import { Thread } from '../thread.ts';
import type { Kit, Steering } from './host.ts';

/** The latest request from a device. It is never stored, as its headers are the user's credentials. */
export interface Caller {
  request: Request;
  setup: DeviceSetup;
  device?: string;
}

export interface Leading extends Steering {
  owner: string;
  threadId: string;
  protocol: Protocol;
  caller(): Caller;
  /** Resolves once this server has the thread, and with `saved` once the store has all of it. Rejects otherwise. */
  confirm(saved?: boolean): Promise<void>;
}

export function sessionOptionsFor(kit: Kit, leading: Leading): SessionOptions {
  const { owner, threadId, protocol, caller, confirm } = leading;
  const { state, strict, eventTypes, startsInReasoning, fileTypes, implicitFeedback } = caller().setup;

  async function thread(): Promise<Thread> {
    await confirm();
    return new Thread(kit.logs, owner, threadId);
  }

  async function send(query: unknown, { body, signal, headers: own }: RequestInit = {}): Promise<Response> {
    await confirm(body !== undefined);
    signal?.throwIfAborted();
    const { url, headers } = caller().request;
    if (body === undefined)
      return kit.resume(new Request(new URL(String(query), url), { headers: own, signal }), owner);
    return kit.run(new Request(url, { method: 'POST', headers, signal }), owner, JSON.parse(String(body)), leading);
  }

  return {
    ...{ protocol, threadId, state, strict, eventTypes, startsInReasoning, fileTypes, implicitFeedback },
    // A refusal is told from the diagnostics that an action adds, so none may be dropped.
    limits: { diagnostics: 2 ** 30 },
    url: 'run',
    fetch: send,
    body: () => caller().setup.body ?? {},
    resume: '?threadId={threadId}&runId={runId}',
    cancel: async ({ runId }) => (runId ? (await thread()).cancel(runId) : (await thread()).cancelLatest()),
    lookup: async (call) => (await thread()).lookup({ ...call, runId: call.runId || undefined }),
    feedback: (event) => confirm(true).then(() => kit.feedback(owner, event)),
  };
}
