// tsx tools/bench/server.ts: how quickly the server kit cancels while it holds 1,000 streams.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { percentile, runLoad } from '../backend/load.ts';
import { startRedis, startSampleServer } from '../backend/processes.ts';

const LOAD = { streams: 1000, eventEveryMs: 250, holdMs: 5000, cancelsPerSecond: 100 };
const P99_MS_MAX = 500;

const folder = await mkdtemp(join(tmpdir(), 'runglass-'));
const redis = await startRedis(folder);
const setups = {
  'files, one server': [{ folder }],
  'Redis, two servers': [0, 1].map(() => ({ folder, socket: redis.socket })),
};

const table: Record<string, object> = {};
for (const [name, options] of Object.entries(setups)) {
  const servers = await Promise.all(options.map(startSampleServer));
  const { events, damaged, cancelMs } = await runLoad({ ...LOAD, urls: servers.map(({ url }) => url) });
  await Promise.all(servers.map((server) => server.kill()));
  const ms = (share: number) => Math.round(percentile(cancelMs, share));
  table[name] = { events, 'damaged streams': damaged, 'cancel p50 (ms)': ms(0.5), 'cancel p99 (ms)': ms(0.99) };
  if (damaged > 0 || ms(0.99) > P99_MS_MAX) process.exitCode = 1;
}
await redis.kill();
await rm(folder, { recursive: true });

console.log(LOAD);
console.table(table);
