// A thread that the server kit keeps. The app's transport only lends its headers, credentials, `fetch` and `body`.
import type { UIMessage } from 'ai';
import { attachSession } from '../../../features/threads/attach.ts';
import { callPage } from '../../../session/callbacks.ts';
import type { DataPart } from '../../../session/snapshot.ts';
import type { Line, LineHost } from './line.ts';
import { bodyOf, fetchBeside } from './transport.ts';

export function serverLine<UI extends UIMessage>(host: LineHost<UI>, server: string): Line {
  const { id, options } = host;
  const hear = (part: object) => callPage(() => options().onData?.(part as never));
  /** By key, the data that `onData` has had, or that the thread held when it was opened. */
  const heard = new Map<number, unknown>();
  let hasLoaded = false;

  const session = attachSession({
    ...{ server, threadId: id, wireFields: true, tools: options().tools },
    fetch: (url, init = {}) => fetchBeside(options().transport, url, init, host.request().headers),
    body: async () => ({ ...(await bodyOf(options().transport)), ...host.request().body }),
    onData: (name, data) => hear({ type: `data-${name}`, data, transient: true }),
    onProblems(problems) {
      const problem = problems.at(-1);
      host.troubled(problem && new Error(problem.message, { cause: problem }));
    },
  });

  function hearData({ key, name, id, data }: DataPart, isNews: boolean): void {
    if (heard.has(key) && heard.get(key) === data) return;
    heard.set(key, data);
    if (isNews) hear({ type: `data-${name}`, ...(id !== undefined && { id }), data });
  }

  return {
    session,
    isOpen: () => false,
    hangUp() {},
    review() {
      const { run, messages } = session.getSnapshot();
      if (run.working) host.began();
      for (const part of messages.at(-1)?.parts ?? []) if (part.type === 'data') hearData(part, hasLoaded);
      hasLoaded ||= messages.length > 0;
    },
  };
}
