// The one stream by which a page follows its list and all of its open threads. A browser has few connections to spare.
import type { FollowEvent } from './contract.ts';
import { type Link, type Trouble, troubleIn } from './link.ts';

/** The server says something at least every ten seconds. */
const SILENCE_MS = 30_000;

export interface StreamReader {
  /** What to ask for, and who hears the answer. Nothing while the page can do without the stream. */
  begin(): { threads: { id: string; after: number }[]; hear(event: FollowEvent, entry: string): void } | undefined;
  lost(trouble: Trouble): void;
}

async function readEvents(
  response: Response,
  signal: AbortSignal,
  onBytes: () => void,
  hear: (lines: string[]) => void,
) {
  const reader = (response.body as ReadableStream<Uint8Array>).getReader();
  const cancel = () => void reader.cancel().catch(() => {});
  signal.addEventListener('abort', cancel);
  if (signal.aborted) cancel();
  const decoder = new TextDecoder();
  let rest = '';
  let lines: string[] = [];
  for (let next = await reader.read(); !next.done && !signal.aborted; next = await reader.read()) {
    onBytes();
    const pieces = decoder.decode(next.value, { stream: true }).split('\n');
    pieces[0] = rest + pieces[0];
    rest = pieces.pop() as string;
    for (const line of pieces) {
      if (line.startsWith('data:')) lines.push(line.slice('data:'.length));
      if (line !== '' || lines.length === 0) continue;
      hear(lines);
      lines = [];
    }
  }
}

/** Follows until `closed`. The result asks again, for when the reader wants something else. */
export function followStream(link: Link, reader: StreamReader, closed: AbortSignal): () => void {
  let attempt = new AbortController();
  let isOutdated = false;
  let failures = 0;

  /** Throws unless the server ends the stream on purpose. */
  async function follow(): Promise<void> {
    const { signal } = attempt;
    const asked = reader.begin();
    if (!asked) return new Promise((resolve) => signal.addEventListener('abort', () => resolve()));
    let timer: ReturnType<typeof setTimeout> | undefined;
    let isOver = false;
    const watchSilence = () => {
      clearTimeout(timer);
      timer = setTimeout(() => attempt.abort(new Error('The server is silent.')), SILENCE_MS);
    };
    try {
      watchSilence();
      const response = await link.open({ op: 'follow', threads: asked.threads }, signal);
      await readEvents(response, signal, watchSilence, ([head = '', entry = '']) => {
        const event: FollowEvent = JSON.parse(head);
        isOver = 'type' in event && event.type === 'bye';
        if (isOver || ('type' in event && event.type === 'caught_up') || asked.threads.length === 0) failures = 0;
        asked.hear(event, entry);
      });
    } finally {
      clearTimeout(timer);
      attempt.abort();
    }
    if (!isOver) throw new Error('The connection was lost.');
  }

  async function keepFollowing(): Promise<void> {
    // Threads that are opened together go in one request.
    for (await undefined; !closed.aborted; await undefined) {
      attempt = new AbortController();
      isOutdated = false;
      try {
        await follow();
      } catch (error) {
        if (isOutdated) continue;
        const trouble = troubleIn(error) ?? { code: 'offline', message: (error as Error).message };
        // One lost connection is no news, if the next one holds.
        if (failures > 0 || trouble.code === 'signed_out') reader.lost(trouble);
        await link.pause(failures++);
      }
    }
  }

  function renew(): void {
    isOutdated = true;
    attempt.abort();
    link.hurry();
  }

  closed.addEventListener('abort', renew);
  void keepFollowing();
  return renew;
}
