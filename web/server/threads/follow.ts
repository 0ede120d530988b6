// One device's follow stream: its owner's list, and the entries of the threads that it has open.
import type { FollowEvent } from '../../features/threads/remote/contract.ts';
import { stepsFor } from './entries.ts';
import type { ThreadsHost } from './host.ts';
import { rowOf, type ThreadEntry, type ThreadHead } from './table.ts';

/** A device that leaves this much unread is cut off. It comes back from the revision that it has. */
const UNREAD_BYTES_MAX = 8 * 2 ** 20;

export interface Following {
  owner: string;
  /** Each with the revision that the device has. */
  threads: [id: string, after: number][];
  hello(): Promise<FollowEvent>;
  signal: AbortSignal;
}

export async function followThreads(host: ThreadsHost, { owner, threads, hello, signal }: Following) {
  const { table, logs, limits, hooks } = host;
  const followed = new Map(threads.map(([id, revision], index) => [id, { index, revision, atTick: -1, isDue: false }]));
  /** By thread, the row as it was last sent. */
  const rows = new Map<string, string>();
  const encoder = new TextEncoder();
  let out!: ReadableStreamDefaultController<Uint8Array>;
  let work: Promise<unknown> = Promise.resolve();
  let isOver = false;

  const body = new ReadableStream<Uint8Array>(
    {
      start(controller) {
        out = controller;
      },
      cancel: () => end(false),
    },
    new ByteLengthQueuingStrategy({ highWaterMark: UNREAD_BYTES_MAX }),
  );

  function write(text: string): void {
    if (!isOver) out.enqueue(encoder.encode(text));
  }

  const send = (event: FollowEvent, text = '') => write(`data:${JSON.stringify(event)}\n${text && `data:${text}\n`}\n`);

  /** Keeps all that is sent in order. The device comes back after a fault. */
  function inTurn(task: () => unknown): void {
    work = work
      .then(() => isOver || task())
      .catch((error) => {
        hooks.describe(error);
        end();
      });
  }

  function sendHead(head: ThreadHead): void {
    const event: FollowEvent = head.deleted ? { type: 'deleted', id: head.id } : { type: 'row', row: rowOf(head) };
    const json = JSON.stringify(event);
    if (rows.get(head.id) !== json) send(event);
    rows.set(head.id, json);
  }

  function sendEntry(id: string, entry: ThreadEntry): void {
    const thread = followed.get(id);
    if (!thread) return;
    try {
      for (const [revision, notes, core] of stepsFor(entry, thread.revision)) {
        send(Object.keys(notes).length > 0 ? [thread.index, revision, notes] : [thread.index, revision], core);
      }
      thread.revision = entry.revision;
    } catch (error) {
      // Asking again would not help, and the device's other threads need the stream.
      hooks.describe(error);
      followed.delete(id);
      send({ type: 'unreadable', id });
    }
  }

  async function catchUp(id: string, checksLeader: boolean): Promise<void> {
    const thread = followed.get(id);
    if (!thread) return;
    thread.isDue = false;
    const { head, entries = [] } = (await table.read(owner, id, thread.revision)) ?? {};
    if (!head?.deleted && (head?.revision ?? 0) < thread.revision) send({ type: 'behind', id });
    for (const entry of entries) sendEntry(id, entry);
    if (head) sendHead(head);
    if (!checksLeader || !head?.leader || (await logs.leases.read(head.leader, 0)).records.length > 0) return;
    // A leader that has just finished gives up its lease too.
    if ((await table.read(owner, id, head.revision))?.head.leader === head.leader) send({ type: 'orphaned', id });
  }

  function hear(head: ThreadHead, entry?: ThreadEntry): void {
    const thread = followed.get(head.id);
    if (thread?.isDue) return;
    if (thread && !entry) thread.isDue = true;
    inTurn(() => {
      if ((out.desiredSize ?? 0) < 0) return bye();
      if (!thread) return sendHead(head);
      if (entry && entry.revision <= thread.revision) return;
      if (entry?.revision !== thread.revision + 1) return catchUp(head.id, false);
      sendEntry(head.id, entry);
      sendHead(head);
    });
  }

  function bye(): void {
    send({ type: 'bye' });
    end();
  }

  function end(closes = true): void {
    if (isOver) return;
    isOver = true;
    clearTimeout(life);
    clearInterval(ticks);
    unwatch();
    if (closes) out.close();
  }

  // Changes are heard from before the first read, and sent after it.
  let begin = () => {};
  work = new Promise<void>((resolve) => {
    begin = resolve;
  });
  inTurn(async () => {
    send(await hello());
    for (const id of followed.keys()) {
      await catchUp(id, true);
      send({ type: 'caught_up', id });
    }
  });
  const unwatch = await table.watch(owner, hear);
  // The device must then ask again, and so show that it is still signed in.
  const life = setTimeout(inTurn, limits.followMs, bye);
  const ticks = setInterval(inTurn, logs.tickMs, async () => {
    write(':\n\n');
    for (const [id, thread] of followed) {
      // A thread that has moved on since the last tick has a leader, and a watch that works.
      if (thread.revision === thread.atTick || thread.atTick < 0) await catchUp(id, true);
      thread.atTick = thread.revision;
    }
  });
  signal.addEventListener('abort', () => end());
  if (signal.aborted) end();
  begin();
  const headers = { 'content-type': 'text/event-stream', 'cache-control': 'no-store, no-transform' };
  return new Response(body, { headers: { ...headers, 'x-accel-buffering': 'no' } });
}
