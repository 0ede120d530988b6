// What the tabs that share a store tell each other, and the lock that makes one of them a thread's leader.
import type { UserAction } from '../../session/types.ts';

export type Notice = { id: string } & (
  | { type: 'saved'; updatedAt: number; waiting?: string }
  | { type: 'renamed' | 'deleted' | 'leading' }
  | { type: 'action'; ticket: string; action: UserAction }
  | { type: 'taken' | 'done'; ticket: string }
);

export interface Tabs {
  tell(notice: Notice): void;
  /** Resolves once no other tab has the thread's lock, with the function that gives it up. */
  lock(id: string, signal: AbortSignal): Promise<() => void>;
  close(): void;
}

export function joinTabs(name: string | undefined, hear: (notice: Notice) => void): Tabs {
  let channel = name === undefined ? undefined : new BroadcastChannel(`runglass ${name}`);
  if (channel) channel.onmessage = ({ data }) => hear(data);
  // A page on plain http has no locks. Each tab then leads, and the store's revisions refuse the second writer.
  const locks = channel && globalThis.navigator?.locks;
  return {
    // As JSON, like the actions that the core gets: a framework's proxies cannot be cloned.
    tell: (notice) => channel?.postMessage(JSON.parse(JSON.stringify(notice))),
    lock: (id, signal) =>
      new Promise((grant) => {
        const grantFreely = () => signal.aborted || grant(() => {});
        if (!locks) return grantFreely();
        const hold = () =>
          new Promise<void>((release) => {
            signal.addEventListener('abort', () => release());
            grant(release);
          });
        locks.request(`runglass ${name} ${id}`, { signal }, hold).catch(grantFreely);
      }),
    close() {
      channel?.close();
      channel = undefined;
    },
  };
}
