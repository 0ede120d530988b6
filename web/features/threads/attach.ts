import { callPage } from '../../session/callbacks.ts';
import { randomId } from '../../session/reducer.ts';
import type { Session } from '../../session/types.ts';
import { deferredServerHome } from './deferred-home.ts';
import { type HomeHost, requireStoringCore } from './home.ts';
import type { Problem, ThreadSessionOptions } from './types.ts';

export interface AttachOptions extends ThreadSessionOptions {
  /** The URL of a server kit that keeps threads. */
  server: string;
  /** Random by default. A thread that the server does not have yet begins with its first message. */
  threadId?: string;
  /** Hears the problems whenever they change. */
  onProblems?(problems: Problem[]): void;
}

/** One thread on the server as a session, for a page that shows no list. It is empty until the thread has loaded. */
export function attachSession({ server, threadId = randomId(), onProblems, ...options }: AttachOptions): Session {
  requireStoringCore();
  if (typeof server !== 'string' || !server) throw new TypeError('Runglass: attachSession() needs a `server`.');
  const problems = new Map<string, Problem>();
  const report: HomeHost['report'] = (id, problem) => {
    if (problems.get(id)?.code === problem?.code) return;
    if (problem) problems.set(id, problem);
    else problems.delete(id);
    callPage(() => onProblems?.([...problems.values()]));
  };
  const home = deferredServerHome(server, {
    ...{ optionsFor: () => options, infos: new Map(), report, publish() {}, used() {}, awake: () => undefined },
    forget: (id) => id === threadId && report(id, { code: 'unreadable', message: 'It has been deleted.' }),
  });
  const stored = home.open(threadId, false);
  // It is reported as a problem.
  stored.loaded.catch(() => {});
  return {
    ...stored.session,
    dispose: () =>
      void stored.flush().then(() => {
        stored.close();
        home.close();
      }),
  };
}
