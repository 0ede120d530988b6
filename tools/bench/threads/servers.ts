// Starts the servers that are measured, and reads their meters.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Settings {
  folder: string;
  /** The options of a pool. Without them the kit keeps files. */
  postgres?: object;
  /** The socket of a Redis. With it, the server is the AI SDK's own and not the kit. */
  peerRedis?: string;
  /** The server stores nothing, and only calls the agent. */
  isFloor?: boolean;
}

export interface Question {
  /** A thread to add first. */
  seed?: { id: string; messages: number };
  /** Garbage is collected first. */
  collects?: boolean;
}

export interface Reading {
  cpuMs: number;
  /** Of JavaScript's heap and of wasm. */
  bytes: number;
  tokens: number;
  stoppedAt: Record<string, number>;
}

export type Server = Awaited<ReturnType<typeof startServer>>;

export async function startServer(settings: Omit<Settings, 'folder'> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'runglass-'));
  const child = fork(new URL('server-main.ts', import.meta.url), [JSON.stringify({ folder, ...settings })], {
    execArgv: [...process.execArgv, '--expose-gc'],
  });
  const exited = once(child, 'exit');
  const died = exited.then(() => Promise.reject(new Error('A server has ended.')));
  const answer = async () => (await Promise.race([once(child, 'message'), died]))[0];
  const url = `http://127.0.0.1:${await answer()}/api/chat`;

  function read(question: Question = {}): Promise<Reading> {
    child.send(question);
    return answer();
  }

  return {
    ...{ url, folder, read },
    /** Gives the id of a new thread with so many messages. */
    async seed(messages: number): Promise<string> {
      const id = crypto.randomUUID();
      await read({ seed: { id, messages } });
      return id;
    },
    async stop(): Promise<void> {
      child.disconnect();
      await exited;
      rmSync(folder, { recursive: true });
    },
  };
}
