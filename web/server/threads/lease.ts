// A server's claim to a thread that it is at work on. The claim only tells others to pass their actions on: what keeps
// a server that has lost it from writing is the revision of each entry.
import type { PostedAction } from '../../features/threads/remote/contract.ts';
import { randomId } from '../http.ts';
import type { ThreadsHost } from './host.ts';
import type { HeadListener } from './table.ts';

export interface Lease {
  id: string;
  release(): void;
}

interface Holder {
  /** Another server has passed on a device's action. */
  take(posted: PostedAction): void;
  hear: HeadListener;
  /** Called at each renewal. */
  tick(): Promise<unknown>;
}

export async function takeLease(host: ThreadsHost, owner: string, holder: Holder): Promise<Lease> {
  const { inboxes, logs, table, hooks } = host;
  const id = randomId();
  let cursor = 0;
  let reading: Promise<unknown> = Promise.resolve();

  async function readInbox(): Promise<void> {
    const page = await inboxes.read(id, cursor);
    cursor = page.cursor;
    for (const record of page.records) holder.take(JSON.parse(record));
  }

  function checkInbox(): void {
    reading = reading.then(readInbox).catch(hooks.describe);
  }

  const renew = () => logs.leases.append(id, ['1']);
  await renew();
  // The ticks make up for a watch that fails or begins late.
  const watches = [inboxes.watch(id, checkInbox), table.watch(owner, holder.hear)].map((watch) =>
    watch.catch((error) => void hooks.describe(error)),
  );
  const timer = setInterval(() => renew().then(checkInbox).then(holder.tick).catch(hooks.describe), logs.tickMs);
  return {
    id,
    release() {
      clearInterval(timer);
      for (const watch of watches) void watch.then((stop) => stop?.());
      void Promise.all([logs.leases.delete?.(id), inboxes.delete?.(id)]).catch(hooks.describe);
    },
  };
}
