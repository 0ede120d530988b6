// JavaScript heap plus wasm memory, after a collection.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { chooseContenders, views } from '../browser/contenders.ts';
import { openPage } from '../browser/measure.ts';
import { workloads } from '../browser/workloads.ts';
import { goal, printTable, type Selection } from '../suite.ts';

async function longAnswer(selection: Selection): Promise<void> {
  const rows: { Contender: string; Total: number; Heap: number; Wasm: number }[] = [];
  for (const who of chooseContenders(selection, ['floor', ...views, 'streamdown'], ['floor', 'dom'])) {
    const page = await openPage(who);
    await page.mount(workloads.burst.job());
    await page.stream(false);
    const { heap, wasm } = await page.megabytes();
    await page.close();
    rows.push({ Contender: who, Total: heap + wasm, Heap: heap, Wasm: wasm });
  }
  printTable('Memory after a 100 KB answer, MB', rows);
  const [own, peer] = ['dom', 'streamdown'].map((who) => rows.find((row) => row.Contender === who)?.Total);
  goal('Memory after a 100 KB answer: x streamdown', Number(own) / Number(peer), 'at most', 0.5);
}

async function manySessions(): Promise<void> {
  const child = fork(new URL('../sessions.ts', import.meta.url), { execArgv: [...process.execArgv, '--expose-gc'] });
  const [[before, after]] = await once(child, 'message');
  printTable('Memory in Node around 1,000 sessions made and disposed, MB', [{ Before: before, After: after }]);
  goal('1,000 sessions: memory x before', after / before, 'at most', 1.05);
}

export async function memory(selection: Selection): Promise<void> {
  await longAnswer(selection);
  await manySessions();
}
