// The interfaces that run in Node. Each prepares for a script, and gives the task to time.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mock } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { createReducer, createSession, type Session, type SessionOptions } from 'runglass';
import { createDevtools } from 'runglass/devtools';
import { createAgentServer, memoryStore as memoryLogs } from 'runglass/server';
import { createThreads, memoryStore, type Threads } from 'runglass/threads';
import { replay } from '../../cli/replay.ts';
import { bundles } from '../browser/contenders.ts';
import { checkEnding, feedStep, play, type ReadyStep } from './play.ts';
import type { Script } from './scripts.ts';

type Task = () => unknown;

/** Gives nothing where the interface has no part in the script. */
type Prepare = (script: Script, steps: ReadyStep[]) => Task | undefined | Promise<Task | undefined>;

const frame = () => setImmediate();

const reducer: Prepare = (script, steps) => () => {
  const reducer = createReducer({ ...script.options, resume: Boolean(script.options?.resume) });
  for (const step of steps) {
    feedStep(reducer, step);
    reducer.getSnapshot();
  }
  checkEnding(script, reducer.getSnapshot());
  reducer.dispose();
};

const session: Prepare = (script, steps) => async () => (await play(script, steps, createSession, frame)).dispose();

/** Saves a thread as it runs, loads it, exports it, and imports it elsewhere. */
function stored(script: Script, steps: ReadyStep[]): Task | undefined {
  if (script.options?.messages) return;
  return async () => {
    const store = memoryStore();
    const session = { ...script.options, url: '/api/chat', resumeOnLoad: false };
    let writer: Threads | undefined;
    function open(session: SessionOptions): Session {
      writer = createThreads({ store, session });
      return writer.create();
    }
    const { threadId } = (await play(script, steps, open, frame)).getSnapshot();
    await writer?.dispose();
    const [reader, importer] = [createThreads({ store, session }), createThreads({ session })];
    await Promise.all([reader.ready, importer.ready]);
    await importer.import(await reader.export(threadId));
    await Promise.all([reader.dispose(), importer.dispose()]);
  };
}

async function recorded(script: Script, steps: ReadyStep[]) {
  const devtools = createDevtools();
  (await play(script, steps, devtools.createSession, frame)).dispose();
  return devtools;
}

/** Goes to the last event, and exports the log. */
const devtools: Prepare = async (script, steps) => {
  const { goTo, position, exportLog } = await recorded(script, steps);
  return () => [goTo(position().events), exportLog()];
};

/** `runglass replay` on the exported log, without the start of a process. */
const command: Prepare = async (script, steps) => {
  const devtools = await recorded(script, steps);
  const file = join(bundles, 'feature.jsonl');
  mkdirSync(bundles, { recursive: true });
  writeFileSync(file, devtools.exportLog());
  devtools.dispose();
  return async () => {
    const silence = mock.method(process.stdout, 'write', () => true);
    await replay.run([file]).finally(() => silence.mock.restore());
  };
};

/** Logs and sends the first response, and then sends it again for a resume. */
const server: Prepare = (script) => {
  const { options, steps } = script;
  const events = steps.slice(0, steps.indexOf('end') + 1).flatMap((step) => (Array.isArray(step) ? step : []));
  const isAboutTheResponse = JSON.stringify(events).length > JSON.stringify(script).length / 3;
  if (!isAboutTheResponse) return;
  return async () => {
    const kit = createAgentServer({
      protocol: options?.protocol,
      store: memoryLogs(),
      owner: () => 'sample-user',
      async *run() {
        yield* events;
      },
    });
    const ask = async (path: string, init?: RequestInit) =>
      (await kit.fetch(new Request(`http://localhost/api/chat${path}`, init))).text();
    const body = JSON.stringify({ id: 't', threadId: 't', runId: 'r' });
    const sent = await ask('', { method: 'POST', headers: { 'content-type': 'application/json' }, body });
    if (sent !== (await ask('/resume?threadId=t&runId=r'))) throw new Error(`The resume differs from: ${sent}`);
  };
};

/** A kit that keeps the thread and one device that follows it, in one process. The script plays the agent. */
const serverThreads: Prepare = (script, steps) => {
  if (script.options?.messages || script.options?.resume) return;
  return async () => {
    let threads: Threads | undefined;
    function open({ fetch: askAgent = fetch, protocol, tools }: SessionOptions): Session {
      const kit = createAgentServer({
        protocol,
        store: memoryLogs(),
        owner: () => 'sample-user',
        async *run() {
          const text = (await askAgent('')).body?.pipeThrough(new TextDecoderStream());
          for await (const { data } of text?.pipeThrough(new EventSourceParserStream()) ?? []) yield JSON.parse(data);
        },
      });
      const askKit: typeof fetch = (url, init) => kit.fetch(new Request(url, init));
      threads = createThreads({ server: 'http://localhost/api/chat', session: { fetch: askKit, tools } });
      return threads.create();
    }
    await play(script, steps, open, frame);
    await threads?.dispose();
  };
};

export const nodeInterfaces: Record<string, Prepare> = {
  ...{ reducer, session, stored, devtools, command, server },
  'server-threads': serverThreads,
};
