// A server in a process of its own, so that its CPU time and its memory are its own.
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { type AgentServer, createAgentServer, fileStore } from 'runglass/server';
import { toNodeListener } from 'runglass/server-node';
import { postgresStore } from 'runglass/server-postgres';
import { history } from '../text.ts';
import { bareAnswer, given, jobOf, modelAnswer, now } from './agent.ts';
import { floorServer } from './floor-server.ts';
import type { Question, Reading, Settings } from './servers.ts';

const { folder, postgres, peerRedis, isFloor }: Settings = JSON.parse(process.argv[2] as string);
/** By owner, when the agent last heard of a Stop. */
const stoppedAt: Record<string, number> = {};

async function open(): Promise<Pick<AgentServer, 'fetch' | 'importThread'>> {
  if (isFloor) return floorServer();
  const peer = new URL('../peers/ai-sdk-server.ts', import.meta.url).href;
  if (peerRedis) return (await import(peer)).aiSdkServer(folder, peerRedis);
  const { Pool } = createRequire(import.meta.url)('pg');
  return createAgentServer({
    store: postgres ? postgresStore(new Pool(postgres)) : fileStore(folder),
    owner: (request) => request.headers.get('x-user') ?? 'user',
    run({ body: { messages }, owner, signal }) {
      signal.addEventListener('abort', () => Object.assign(stoppedAt, { [owner]: now() }));
      return jobOf(messages).model ? modelAnswer(messages, signal) : bareAnswer(jobOf(messages), signal);
    },
  });
}

const app = await open();
const server = createServer({ keepAliveTimeout: 0 }, toNodeListener(app.fetch));
server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }, () =>
  process.send?.((server.address() as AddressInfo).port),
);
process.on('disconnect', () => process.exit());
process.on('message', async ({ seed, collects }: Question) => {
  if (seed) await app.importThread('user', { id: seed.id, messages: history(seed.messages) });
  if (collects) globalThis.gc?.();
  const { user, system } = process.cpuUsage();
  const { heapUsed, external } = process.memoryUsage();
  const reading: Reading = { cpuMs: (user + system) / 1000, bytes: heapUsed + external, ...given, stoppedAt };
  process.send?.(reading);
});
