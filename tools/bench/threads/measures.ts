import { setTimeout } from 'node:timers/promises';
import { percentile } from '../../backend/load.ts';
import { FIRST_TOKEN, type Job, now } from './agent.ts';
import type { Client } from './clients.ts';
import type { Server } from './servers.ts';

/** Long enough for a server to finish what follows a response. */
export const rest = () => setTimeout(50);

export const shareOf = (figures: number[], share: number) =>
  percentile(
    figures.toSorted((a, b) => a - b),
    share,
  );

export async function timed(task: () => unknown): Promise<number> {
  const start = now();
  await task();
  return now() - start;
}

/** The median of each measure. They take turns, so that a busy spell falls on all, and the first rounds only warm up. */
export async function medians<Measures extends (() => Promise<number>)[]>(rounds: number, ...measures: Measures) {
  const figures = measures.map((): number[] => []);
  for (let round = -Math.ceil(rounds / 3); round < rounds; round++) {
    for (const [index, measure] of measures.entries()) {
      const figure = await measure();
      if (round >= 0) figures[index]?.push(figure);
    }
  }
  return figures.map((each) => shareOf(each, 0.5)) as { [Index in keyof Measures]: number };
}

/** From the call of `send` until the token's bytes are in the page. */
export const firstToken =
  ({ meter, ask }: Client, model?: boolean) =>
  async () => {
    const start = now();
    let arrived = Infinity;
    meter.onText = (text) => {
      if (text.includes(FIRST_TOKEN)) arrived = Math.min(arrived, now());
    };
    await ask({ tokens: 2, paced: true, model });
    await rest();
    return arrived - start;
  };

/** The server's CPU milliseconds for each run, when all the clients ask at once. */
export const cpuOfRun = (server: Server, clients: Client[], job: Job) => async () => {
  const before = await server.read();
  await Promise.all(clients.map(({ ask }) => ask(job)));
  await rest();
  return ((await server.read()).cpuMs - before.cpuMs) / clients.length;
};
