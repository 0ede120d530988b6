// tsx tools/bench/gateway.ts: what the gateway adds to the time to the first token, on loopback and on files.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { createSession, type Session } from 'runglass';
import { createThreads } from 'runglass/threads';
import { percentile } from '../backend/load.ts';
import { kill } from '../backend/processes.ts';
import { root } from '../setup/shell.ts';
import { textStreams } from './streams.ts';
import { goal, goals, printTable } from './suite.ts';

const TOKEN = 'sample-token-0123456789';
const WARM_UP = 20;
const ROUNDS = 100;
/** Lets the last run's work end before the next is timed. */
const REST_MS = 30;

const events = textStreams['ag-ui'](['First', ' and last']);
const firstToken = events.findIndex((event) => event.includes('First')) + 1;
const upstream = createServer(async (request, response) => {
  await once(request.resume(), 'end');
  response.writeHead(200, { 'content-type': 'text/event-stream' }).write(events.slice(0, firstToken).join(''));
  await setTimeout(REST_MS);
  response.end(events.slice(firstToken).join(''));
});
await once(upstream.listen(0, '127.0.0.1'), 'listening');
const direct = `http://127.0.0.1:${(upstream.address() as AddressInfo).port}/`;

const folder = mkdtempSync(join(tmpdir(), 'runglass-'));
const args = ['gateway', '--upstream', direct, '--protocol', 'ag-ui', '--port', '0', '--store', folder];
const env = { ...process.env, RUNGLASS_TOKEN: TOKEN };
const gateway = spawn(process.execPath, [join(root, 'dist/cli.js'), ...args], {
  env,
  stdio: ['ignore', 'pipe', 'inherit'],
});
const server = `${/http:[^?]+/.exec(String(await once(gateway.stdout, 'data')))}api/chat`;
const headers = { authorization: `Bearer ${TOKEN}` };

/** The token is timed as its bytes arrive, since a session tells its listeners only once a frame. */
let onToken = () => {};
const watching: typeof fetch = async (...request) => {
  const response = await fetch(...request);
  const watch = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      if (Buffer.from(chunk).includes('First')) onToken();
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(watch), response);
};

const threads = createThreads({ server, session: { headers, fetch: watching } });
await threads.ready;
const ways: Record<string, () => Session> = {
  'Straight to the upstream': () => createSession({ protocol: 'ag-ui', url: direct, fetch: watching }),
  'A session through the gateway': () => createSession({ protocol: 'ag-ui', url: server, headers, fetch: watching }),
  'A thread that the gateway keeps': () => threads.create(),
};

const times = new Map(Object.keys(ways).map((way) => [way, [] as number[]]));
for (let round = -WARM_UP; round < ROUNDS; round++) {
  for (const [way, open] of Object.entries(ways)) {
    const session = open();
    await setTimeout(REST_MS);
    const start = performance.now();
    onToken = () => {
      if (round >= 0) times.get(way)?.push(performance.now() - start);
      onToken = () => {};
    };
    await session.send('When is high tide?');
  }
}

const medians = [...times].map(
  ([way, each]) =>
    [
      way,
      percentile(
        each.sort((a, b) => a - b),
        0.5,
      ),
    ] as const,
);
printTable(
  'Time to the first token',
  medians.map(([Way, median]) => ({ Way, 'Median, ms': median })),
);
for (const [way, median] of medians.slice(1)) goal(`${way}: added ms`, median - (medians[0]?.[1] ?? 0), 'at most', 10);
printTable('Goals', goals);

await threads.dispose();
await kill(gateway);
upstream.close().closeAllConnections();
rmSync(folder, { recursive: true });
