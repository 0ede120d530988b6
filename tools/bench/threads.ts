// tsx tools/bench/threads.ts: what threads on the server cost, in bytes and in wall time. Devices call the kit in its
// own process, so no figure includes a network. `RUNS` sets the load.
import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { createSession, type Session } from 'runglass';
import { type AgentServer, createAgentServer, fileStore, type Store } from 'runglass/server';
import { type PostgresPool, postgresStore } from 'runglass/server-postgres';
import { createThreads } from 'runglass/threads';
import { percentile } from '../backend/load.ts';
import { startPostgres } from '../backend/postgres.ts';
import { goal, goals, printTable } from './suite.ts';

const KIT = 'http://localhost/api/chat';
const TOKEN_MS = 20;
const RUNS = Number(process.env.RUNS ?? 500);

/** By its text, when the agent gave each token of a paced answer. */
const givenAt = new Map<string, number>();

/** A prompt names how many tokens it wants, and with a second word has them paced. */
const kitOn = (store: Store) =>
  createAgentServer({
    store,
    owner: (request) => request.headers.get('x-user') ?? 'user',
    async *run({ body, signal }) {
      const [count, paced] = body.messages.at(-1).parts[0].text.split(' ');
      yield* [{ type: 'start' }, { type: 'text-start', id: '0' }];
      for (let index = 0; index < Number(count) && !signal.aborted; index++) {
        if (paced) await setTimeout(TOKEN_MS);
        givenAt.set(` w${index}`, performance.now());
        yield { type: 'text-delta', id: '0', delta: ` w${index}` };
      }
      yield* [{ type: 'text-end', id: '0' }, { type: 'finish' }];
    },
  });

function meteredFetch(kit: AgentServer) {
  const meter = { posted: 0, received: 0, onText(_text: string) {} };
  async function fetch(url: unknown, init?: RequestInit): Promise<Response> {
    meter.posted = String(init?.body).length;
    const response = await kit.fetch(new Request(String(url), init));
    const decoder = new TextDecoder();
    const counted = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        meter.received += chunk.length;
        meter.onText(decoder.decode(chunk));
        controller.enqueue(chunk);
      },
    });
    return new Response(response.body?.pipeThrough(counted), response);
  }
  return Object.assign(meter, { fetch });
}

async function deviceOf(kit: AgentServer, threadId: string) {
  const meter = meteredFetch(kit);
  const threads = createThreads({ server: KIT, threadId, session: { fetch: meter.fetch } });
  await threads.ready;
  return { meter, threads, session: threads.getSnapshot().session as Session };
}

const historyOf = (messages: number) =>
  Array.from({ length: messages }, (_, index) => ({
    id: `m${index}`,
    role: index % 2 ? 'assistant' : 'user',
    parts: [{ type: 'text', text: `Message ${index}. `.repeat(index % 2 ? 60 : 6) }],
  }));

async function timed(task: () => unknown): Promise<number> {
  const start = performance.now();
  await task();
  return performance.now() - start;
}

async function median(measure: () => Promise<number>, times = 15): Promise<number> {
  const figures: number[] = [];
  while (figures.length < times) figures.push(await measure());
  return percentile(figures, 0.5);
}

function firstTokenMs(session: Session, meter: ReturnType<typeof meteredFetch>): Promise<number> {
  return median(async () => {
    const start = performance.now();
    let arrived = Infinity;
    meter.onText = (text) => {
      if (text.includes(' w0')) arrived = Math.min(arrived, performance.now());
    };
    await session.send('3');
    await setTimeout(50);
    return arrived - start;
  });
}

/** Beside a session that posts its history to the same kit. */
async function firstToken(name: string, kit: AgentServer, limitMs: number): Promise<void> {
  for (const turns of [1, 500]) {
    const messages = historyOf(2 * turns);
    const device = await deviceOf(kit, await kit.importThread('user', { messages }));
    const meter = meteredFetch(kit);
    const plain = createSession({ url: KIT, fetch: meter.fetch, messages });
    const added = (await firstTokenMs(device.session, device.meter)) - (await firstTokenMs(plain, meter));
    goal(`Added time to the first token at turn ${turns} on ${name}, ms`, added, 'at most', limitMs);
    if (turns > 1 && name === 'files') goal('Its request, bytes', device.meter.posted, 'at most', 1000);
    plain.dispose();
    await device.threads.dispose();
  }
}

async function bytes(folder: string): Promise<void> {
  const kit = kitOn(fileStore(folder));
  const device = await deviceOf(kit, 'bytes');
  const meter = meteredFetch(kit);
  const plain = createSession({ url: KIT, fetch: meter.fetch });
  for (let turn = 0; turn < 4; turn++) await Promise.all([device.session, plain].map((each) => each.send('150 paced')));
  goal("Bytes to a follower, over the stream's own", device.meter.received / meter.received, 'at most', 1);
  for (let turn = 0; turn < 30; turn++) await device.session.send('300');
  const parts = device.session.getSnapshot().messages.flatMap((message) => message.parts);
  const content = parts.reduce((sum, part) => sum + (part.type === 'text' ? part.text.length : 0), 0);
  const files = readdirSync(join(folder, 'threads'), { recursive: true, withFileTypes: true }).filter((each) =>
    each.isFile(),
  );
  const disk = files.reduce((sum, file) => sum + statSync(join(file.parentPath, file.name)).size, 0);
  goal("A thread's files, over its text", disk / content, 'at most', 3);
  plain.dispose();
  await device.threads.dispose();
}

async function opening(kit: AgentServer): Promise<void> {
  const id = await kit.importThread('user', { messages: historyOf(2000) });
  const open = () => timed(async () => (await deviceOf(kit, id)).threads.dispose());
  goal('A snapshot of a thread of 2,000 messages, ms', await median(open, 5), 'at most', 300);
}

async function acrossServers(first: AgentServer, second: AgentServer): Promise<void> {
  const [sender, follower] = [await deviceOf(first, 'across'), await deviceOf(second, 'across')];
  const delays = new Map<string, number>();
  follower.meter.onText = (text) => {
    for (const token of text.match(/ w\d+/g) ?? []) {
      if (!delays.has(token)) delays.set(token, performance.now() - (givenAt.get(token) as number));
    }
  };
  await sender.session.send('300 paced');
  goal('A token to a device of another server, p99 ms', percentile([...delays.values()], 0.99), 'at most', 100);
  await Promise.all([sender, follower].map(({ threads }) => threads.dispose()));
}

async function manyThreads(store: ReturnType<typeof postgresStore>, pool: PostgresPool): Promise<void> {
  const add = (index: number) =>
    store.threads.write('busy', {
      row: { id: `t${index}`, title: `Thread ${index}`, updatedAt: index, status: 'done', working: false },
      entry: { revision: 1, whole: true, text: '{}\t' },
      passages: [1, 2].map((key) => [
        key,
        Array.from({ length: 30 }, (_, word) => `word${(index * 31 + word * key * 977) % 20_000}x`).join(' '),
      ]),
    });
  for (let index = 0; index < 10_000; index += 50)
    await Promise.all(Array.from({ length: 50 }, (_, each) => add(index + each)));
  await pool.query('VACUUM ANALYZE');
  goal(
    'The list among 10,000 threads, ms',
    await median(() => timed(() => store.threads.list('busy', 51))),
    'at most',
    50,
  );
  for (const [name, words] of Object.entries({ 'a rare word': ['word777x'], 'a word in every thread': ['thread'] })) {
    goal(
      `A search there for ${name}, ms`,
      await median(() => timed(() => store.threads.search('busy', words, 50))),
      'at most',
      50,
    );
  }
}

/** Followers only read their streams, so that the process's time is the server's. */
async function underLoad(kit: AgentServer): Promise<void> {
  const followers: AbortController[] = [];
  const post = (user: number, body: object) =>
    kit.fetch(
      new Request(`${KIT}?action=threads`, {
        ...{ method: 'POST', body: JSON.stringify(body) },
        headers: { 'content-type': 'application/json', 'x-user': `user${user}` },
      }),
    );
  const act = (user: number, action: { type: string; text?: string }) =>
    post(user, { op: 'act', threadId: 't', actionId: action.type, action });
  const users = Array.from({ length: RUNS }, (_, user) => user);
  for (const user of [...users, ...users]) {
    const leaving = new AbortController();
    const { body } = await post(user, { op: 'follow', threads: [{ id: 't' }] });
    body?.pipeTo(new WritableStream(), { signal: leaving.signal }).catch(() => {});
    followers.push(leaving);
  }
  await Promise.all(users.map((user) => act(user, { type: 'send', text: '100000 paced' })));
  await setTimeout(3000);
  const stops: number[] = [];
  for (const user of users.slice(0, 5)) stops.push(await timed(() => act(user, { type: 'stop' })));
  goal(`Stop among ${RUNS} live runs with two followers each, ms`, percentile(stops, 0.5), 'at most', 500);
  await Promise.all(users.map((user) => act(user, { type: 'stop' })));
  for (const follower of followers) follower.abort();
}

const folder = mkdtempSync(join(tmpdir(), 'runglass-'));
const onFiles = kitOn(fileStore(join(folder, 'times')));
await firstToken('files', onFiles, 10);
await opening(onFiles);
await bytes(join(folder, 'bytes'));

const postgres = await startPostgres();
const pool = new (createRequire(import.meta.url)('pg').Pool)(postgres.pooled);
await firstToken('Postgres', kitOn(postgresStore(pool)), 25);
await acrossServers(kitOn(postgresStore(pool)), kitOn(postgresStore(pool)));
await manyThreads(postgresStore(pool), pool);
await pool.end();
await postgres.kill();

if (RUNS > 0) await underLoad(onFiles);
printTable('Threads on the server', goals);
await setTimeout(2000);
rmSync(folder, { recursive: true });
