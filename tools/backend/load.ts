// Holds many streams open on sample servers, and then cancels each. node:http costs the client less than fetch.
import { once } from 'node:events';
import { Agent, type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { createParser } from 'eventsource-parser';

export interface Load {
  /** A stream begins on one server, and is cancelled and read back on the next. */
  urls: string[];
  streams: number;
  eventEveryMs: number;
  /** How long all streams stay open before the first cancel. */
  holdMs: number;
  cancelsPerSecond: number;
}

export interface LoadResult {
  events: number;
  /** Streams with an event missing, doubled or out of order, or that differ from the stored log. */
  damaged: number;
  /** For each cancel, the time until both its reply and the end of its stream had come. Shortest first. */
  cancelMs: number[];
}

function isWhole(sse: string): boolean {
  const seen: string[] = [];
  const parser = createParser({
    onEvent({ id, data }) {
      const event = data === '[DONE]' ? { type: data } : JSON.parse(data);
      seen.push(`${id} ${event.delta ?? event.type}`);
    },
  });
  parser.feed(sse);
  const counts = Array.from({ length: seen.length - 4 }, (_, count) => count);
  const numbered = ['start', 'text-start', ...counts, 'abort'].map((event, index) => `${index + 1} ${event}`);
  return seen.join() === [...numbered, 'undefined [DONE]'].join();
}

export async function runLoad({ urls, streams, eventEveryMs, holdMs, cancelsPerSecond }: Load): Promise<LoadResult> {
  const agent = new Agent({ keepAlive: true, timeout: 1000 });
  const call = async (url: string, body?: object) => {
    const headers = { 'content-type': 'application/json' };
    const sent = request(url, { agent, method: body ? 'POST' : 'GET', headers }).end(JSON.stringify(body));
    return (await once(sent, 'response'))[0] as IncomingMessage;
  };

  const open = await Promise.all(
    Array.from({ length: streams }, async (_, index) => {
      const threadId = crypto.randomUUID();
      const response = await call(urls[index % urls.length] as string, {
        id: threadId,
        runId: 'r',
        everyMs: eventEveryMs,
      });
      return { threadId, other: urls[(index + 1) % urls.length], received: text(response) };
    }),
  );
  await setTimeout(holdMs);

  const cancelMs = await Promise.all(
    open.map(async ({ threadId, other, received }, index) => {
      await setTimeout((index * 1000) / cancelsPerSecond);
      const start = performance.now();
      await Promise.all([call(`${other}/cancel`, { threadId, runId: 'r' }).then(text), received]);
      return performance.now() - start;
    }),
  );

  const result = { events: 0, damaged: 0, cancelMs: cancelMs.sort((a, b) => a - b) };
  for (const { threadId, other, received } of open) {
    const live = (await received).replaceAll(': keep-alive\n\n', '');
    const stored = await text(await call(`${other}/resume?threadId=${threadId}&runId=r`));
    result.events += live.split('\n\n').length - 2;
    if (!isWhole(live) || stored !== live) result.damaged++;
  }
  agent.destroy();
  return result;
}

export const percentile = (sorted: number[], share: number) => sorted[Math.ceil(sorted.length * share) - 1] as number;
