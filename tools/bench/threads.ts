// tsx tools/bench/threads.ts [PART...]: what threads on the server cost. Each server is a process of its own, reached
// over loopback. `RUNS` sets the load.
import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { postgresStore } from 'runglass/server-postgres';
import { startPostgres } from '../backend/postgres.ts';
import { startRedis } from '../backend/processes.ts';
import { progress } from '../setup/shell.ts';
import { installPeers } from './browser/contenders.ts';
import { goal, goals, printTable } from './suite.ts';
import { now, stampsIn } from './threads/agent.ts';
import { type Client, device, plainSession, useChat } from './threads/clients.ts';
import { underLoad } from './threads/load.ts';
import { cpuOfRun, firstToken, medians, rest, shareOf, timed } from './threads/measures.ts';
import { openingTimes } from './threads/opening.ts';
import { type Server, type Settings, startServer } from './threads/servers.ts';

const RUNS = Number(process.env.RUNS ?? 500);
/** The messages of a thread at turn 500. */
const LONG = 1000;

/** What the part in hand has started, the latest last. */
const started: (() => unknown)[] = [];

async function serverOf(settings?: Omit<Settings, 'folder'>): Promise<Server> {
  const server = await startServer(settings);
  started.push(server.stop);
  return server;
}

async function used<Kind extends Client>(opening: Kind | Promise<Kind>): Promise<Kind> {
  const client = await opening;
  started.push(client.close);
  return client;
}

const deviceAt = async (server: Server, messages: number) =>
  used(device(server, messages > 0 ? await server.seed(messages) : crypto.randomUUID()));

async function database() {
  const postgres = await startPostgres();
  started.push(postgres.kill);
  return postgres.pooled;
}

async function peerServer(): Promise<Server> {
  await installPeers();
  const folder = mkdtempSync(join(tmpdir(), 'runglass-'));
  const redis = await startRedis(folder);
  started.push(() => redis.kill().then(() => rmSync(folder, { recursive: true })));
  return serverOf({ peerRedis: redis.socket });
}

/** Beside a session that posts its history to the same kit. */
async function addedTime(): Promise<void> {
  for (const [name, limitMs] of [['files', 10] as const, ['Postgres', 25] as const]) {
    const server = await serverOf(name === 'files' ? {} : { postgres: await database() });
    for (const messages of [2, LONG]) {
      const [kept, plain] = [await deviceAt(server, messages), await used(plainSession(server, messages))];
      const [own, bare] = await medians(15, firstToken(kept), firstToken(plain));
      goal(`Added time to the first token on ${name}, from turn ${messages / 2}, ms`, own - bare, 'at most', limitMs);
      if (name === 'files' && messages === LONG) goal('Its request, bytes', kept.meter.posted, 'at most', 1000);
    }
  }
}

async function bytes(): Promise<void> {
  const [server, alone] = [await serverOf(), await serverOf()];
  const plain = await used(plainSession(server, 0));
  const followers = new Map([
    ['a new thread', await deviceAt(server, 0)],
    ['turn 500', await deviceAt(server, LONG)],
  ]);
  for (const { meter } of followers.values()) meter.received = 0;
  for (let turn = 0; turn < 3; turn++) {
    await Promise.all([plain, ...followers.values()].map(({ ask }) => ask({ tokens: 150, paced: true })));
  }
  for (const [name, { meter }] of followers) {
    goal(
      `Bytes to a follower at ${name}, over the AI SDK stream's`,
      meter.received / plain.meter.received,
      'at most',
      1,
    );
  }

  const { ask, session } = await deviceAt(alone, 0);
  let worst = 0;
  for (let turn = 1; turn <= 60; turn++) {
    await ask({ tokens: 400 });
    await rest();
    const parts = session.getSnapshot().messages.flatMap((message) => message.parts);
    const content = parts.reduce((sum, part) => sum + (part.type === 'text' ? Buffer.byteLength(part.text) : 0), 0);
    const files = readdirSync(alone.folder, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
    const sizes = files.map((file) => statSync(join(file.parentPath, file.name), { throwIfNoEntry: false })?.size ?? 0);
    if (turn >= 10) worst = Math.max(worst, sizes.reduce((sum, size) => sum + size) / content);
  }
  goal("All of the store's files over the text, at worst from turn 10 to 60", worst, 'at most', 3);
}

async function acrossServers(): Promise<void> {
  const postgres = await database();
  const [first, second] = [await serverOf({ postgres }), await serverOf({ postgres })];
  const sender = await used(device(first, 'across'));
  const follower = await used(device(second, 'across'));
  await sender.ask({ tokens: 50, paced: true });
  const watch = ({ meter }: Client) => {
    const seen = { delays: new Map<number, number>(), gaps: [] as number[], last: 0 };
    meter.onText = (text) => {
      const fresh = stampsIn(text).filter((stamp) => !seen.delays.has(stamp));
      for (const stamp of fresh) seen.delays.set(stamp, now() - stamp);
      if (fresh.length > 0 && seen.last) seen.gaps.push(now() - seen.last);
      if (fresh.length > 0) seen.last = now();
    };
    return seen;
  };
  const [near, far] = [watch(sender), watch(follower)];
  await sender.ask({ tokens: 400, paced: true, stampEvery: 1 });
  goal('A token to a device of another server, p99 ms', shareOf([...far.delays.values()], 0.99), 'at most', 100);
  const unevenness = shareOf(far.gaps, 0.95) / shareOf(near.gaps, 0.95);
  goal("Its pauses between updates over the first device's, p95", unevenness, 'at most', 1.5);
}

async function manyThreads(): Promise<void> {
  const pool = new (createRequire(import.meta.url)('pg').Pool)(await database());
  started.push(() => pool.end());
  const { threads } = postgresStore(pool);
  const wordsOf = (seed: number) => Array.from({ length: 30 }, (_, word) => `word${(seed + word * 977) % 20_000}x`);
  const add = (index: number) =>
    threads.write('busy', {
      row: { id: `t${index}`, title: `Thread ${index}`, updatedAt: index, status: 'done', working: false },
      entry: { revision: 1, whole: true, text: '{}\t' },
      passages: [1, 2].map((key) => [key, wordsOf(index * 31 + key).join(' ')]),
    });
  for (let index = 0; index < 10_000; index += 50)
    await Promise.all(Array.from({ length: 50 }, (_, each) => add(index + each)));
  await pool.query('VACUUM ANALYZE');
  const tasks = {
    'The list': () => threads.list('busy', 51),
    'A search for a rare word': () => threads.search('busy', ['word777x'], 50),
    'A search for a word of every thread': () => threads.search('busy', ['thread'], 50),
  };
  for (const [name, task] of Object.entries(tasks)) {
    goal(`${name} among 10,000 threads on Postgres, ms`, (await medians(15, () => timed(task)))[0], 'at most', 50);
  }
}

async function opening(): Promise<void> {
  const [small = 0, large = 0] = await openingTimes(await serverOf(), [2000, 20_000]);
  goal('Opening 2,000 messages in Chromium, until the end shows, ms', small, 'at most', 300);
  goal('Ten times the messages: time to open', large / small, 'at most', 10);
}

async function besidePeer(): Promise<void> {
  const [server, peer, floor] = [await serverOf(), await peerServer(), await serverOf({ isFloor: true })];
  const several = async (open: () => Promise<Client>) => [await open(), await open(), await open(), await open()];
  const [devices, chats] = [await several(() => deviceAt(server, LONG)), await several(() => useChat(peer, LONG))];
  const bare = await several(() => useChat(floor, LONG));
  const rows: Record<string, string | number>[] = [];
  function compare(work: string, [own, theirs, least]: [number, number, number]): void {
    rows.push({ Work: work, Runglass: own, useChat: theirs, 'Storing nothing': least });
    goal(`${work}: times better than useChat`, theirs / own, 'at least', 2);
  }
  for (const [name, model] of [['events from the agent', false] as const, ['through streamText', true] as const]) {
    // Until V8 has compiled both servers, that would be most of their CPU time.
    const warm = (clients: Client[]) => () =>
      timed(() => Promise.all(clients.map(({ ask }) => ask({ tokens: 300, model }))));
    await medians(3, warm(devices), warm(chats), warm(bare));
    const first = ([client]: Client[]) => firstToken(client as Client, model);
    compare(`First token at turn 500, ${name}`, await medians(15, first(devices), first(chats), first(bare)));
    const job = { tokens: 150, paced: true, model };
    const times = await medians(
      5,
      cpuOfRun(server, devices, job),
      cpuOfRun(peer, chats, job),
      cpuOfRun(floor, bare, job),
    );
    compare(`Server CPU for a run of 150 paced tokens there, ${name}`, times);
  }
  printTable('Beside useChat with persistence and resumable streams, in ms', rows);
}

async function growth(): Promise<void> {
  const server = await serverOf();
  const [short, long] = [await deviceAt(server, LONG), await deviceAt(server, 10 * LONG)];
  const [early, late] = await medians(6, firstToken(short), firstToken(long));
  goal('Ten times the turns: time to the first token', late / early, 'at most', 10);
  const runOf = (tokens: number) => async () => cpuOfRun(server, [await deviceAt(server, 0)], { tokens })();
  const [few, many] = await medians(3, runOf(5000), runOf(50_000));
  goal("Ten times the tokens: the server's CPU", many / few, 'at most', 10);
}

async function load(): Promise<void> {
  const rows = [];
  for (const [Store, runs] of [['files', RUNS / 10] as const, ['files', RUNS] as const, ['Postgres', RUNS] as const]) {
    const server = await serverOf(Store === 'files' ? {} : { postgres: await database() });
    await (await deviceAt(server, 0)).ask({ tokens: 5000 });
    const row = { Store, ...(await underLoad(server, runs)) };
    rows.push(row);
    if (runs < RUNS) continue;
    goal(`The longest Stop among ${runs} live runs on ${Store}, ms`, row['Stop, longest ms'], 'at most', 500);
  }
  const [few, many] = rows as [(typeof rows)[0], (typeof rows)[0]];
  goal(
    "Ten times the live runs: the server's CPU",
    (10 * many['CPU µs a token']) / few['CPU µs a token'],
    'at most',
    10,
  );
  goal('Ten times the live runs: its memory', many['MB more'] / few['MB more'], 'at most', 10);
  printTable('One server process, with two followers for each run', rows);
}

const parts = { addedTime, bytes, acrossServers, manyThreads, opening, besidePeer, growth, load };
const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(parts, name));
if (unknown) throw new Error(`The parts are ${Object.keys(parts).join(', ')}.`);
for (const [name, measure] of Object.entries(parts)) {
  if (asked.length > 0 && !asked.includes(name)) continue;
  progress(`Threads: ${name}`);
  try {
    await measure();
  } finally {
    for (const stop of started.splice(0).reverse()) await stop();
  }
}
printTable('Threads on the server', goals);
