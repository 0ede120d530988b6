// Many live runs in one server process. Their followers read real sockets, and keep only the times of some tokens.
import { Agent, type IncomingMessage, request } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { type Job, now, stampsIn, TOKEN_MS } from './agent.ts';
import { shareOf } from './measures.ts';
import type { Server } from './servers.ts';

const STARTED_AT_ONCE = 25;
const WARM_MS = 2000;
const STOPS = 20;
const STOP_EVERY_MS = 150;

export async function underLoad(server: Server, runs: number) {
  const agent = new Agent({ keepAlive: true });
  const tag = crypto.randomUUID();
  const users = Array.from({ length: runs }, (_, index) => `${tag}-${index}`);
  let delays: number[] = [];

  const post = (user: string, body: object) =>
    new Promise<IncomingMessage>((resolve, reject) => {
      const headers = { 'content-type': 'application/json', 'x-user': user };
      const asked = request(`${server.url}?action=threads`, { method: 'POST', headers, agent }, (response) =>
        response.statusCode === 200 ? resolve(response) : reject(new Error(`It answered ${response.statusCode}.`)),
      );
      asked.on('error', reject).end(JSON.stringify(body));
    });
  const act = async (user: string, action: { type: string; text?: string }) =>
    (await post(user, { op: 'act', threadId: 't', actionId: action.type, action })).resume();

  async function start(user: string): Promise<void> {
    for (const _follower of [1, 2]) {
      const stream = await post(user, { op: 'follow', threads: [{ id: 't' }] });
      stream.setEncoding('utf8').on('error', () => {});
      let latest = 0;
      stream.on('data', (text) => {
        // A whole entry brings the earlier tokens again.
        for (const stamp of stampsIn(text).filter((each) => each > latest)) {
          delays.push(now() - stamp);
          latest = stamp;
        }
      });
    }
    await act(user, { type: 'send', text: JSON.stringify({ tokens: 1e6, paced: true, stampEvery: 25 } satisfies Job) });
  }

  const idle = await server.read({ collects: true });
  for (let index = 0; index < runs; index += STARTED_AT_ONCE) {
    await Promise.all(users.slice(index, index + STARTED_AT_ONCE).map(start));
  }
  await setTimeout(WARM_MS);
  const [before, since] = [await server.read(), now()];
  delays = [];
  const pressedAt = new Map<string, number>();
  const stopping: Promise<unknown>[] = [];
  const stopped = users.slice(0, Math.min(STOPS, Math.ceil(runs / 10)));
  for (const user of stopped) {
    pressedAt.set(user, now());
    stopping.push(act(user, { type: 'stop' }));
    await setTimeout((STOP_EVERY_MS * STOPS) / stopped.length);
  }
  const [after, elapsed, delay] = [await server.read(), now() - since, shareOf(delays, 0.99)];
  await Promise.all(stopping);
  const { bytes } = await server.read({ collects: true });
  await Promise.all(users.map((user) => act(user, { type: 'stop' })));
  const { stoppedAt } = await server.read();
  agent.destroy();

  const stops = [...pressedAt].map(([user, at]) => (stoppedAt[user] ?? Infinity) - at);
  const tokens = after.tokens - before.tokens;
  return {
    'Live runs': runs,
    'Tokens a second, each': (tokens * 1000) / elapsed / (runs - stopped.length / 2),
    'Of a wanted': 1000 / TOKEN_MS,
    'Stop, median ms': shareOf(stops, 0.5),
    'Stop, longest ms': shareOf(stops, 1),
    'Token to a follower, p99 ms': delay,
    'CPU µs a token': ((after.cpuMs - before.cpuMs) * 1000) / tokens,
    'MB more': (bytes - idle.bytes) / 1e6,
  };
}
