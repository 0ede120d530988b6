// tsx tools/bench/console.ts: the operator's console in Chromium, with one long log and with many live runs.
import { join } from 'node:path';
import { build } from 'esbuild';
import { percentile } from '../backend/load.ts';
import { launchChromium } from '../setup/browser.ts';
import { root } from '../setup/shell.ts';
import type { Workload } from './console-page.ts';
import { goal, goals, printTable } from './suite.ts';
import { SEED } from './text.ts';

const { outputFiles } = await build({
  entryPoints: [join(root, 'tools/bench/console-page.ts')],
  define: { 'process.env.SEED': JSON.stringify(String(SEED)) },
  ...{ outdir: '/', bundle: true, write: false, logLevel: 'error' },
});
const browser = await launchChromium();
const rows: Record<string, string | number>[] = [];

/** The main thread's CPU time for each step and the frame that draws it, the shortest first. */
async function measure(title: string, workload: Workload, steps: number): Promise<number[]> {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  await page.setContent('<!doctype html><body style="height: 100vh; margin: 0">');
  for (const { path, text: content } of outputFiles) {
    await (path.endsWith('.css') ? page.addStyleTag({ content }) : page.addScriptTag({ content }));
  }
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  async function busyAfter(expression: string): Promise<number> {
    const { exceptionDetails } = await devtools.send('Runtime.evaluate', { expression, awaitPromise: true });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description);
    const { metrics } = await devtools.send('Performance.getMetrics');
    return (metrics.find(({ name }) => name === 'ThreadTime')?.value as number) * 1000;
  }
  const clock = [await busyAfter(`prepare('${workload}')`)];
  for (let step = 0; step < steps; step++) clock.push(await busyAfter(`frame(${step})`));
  await page.close();

  const times = clock.slice(1).map((now, step) => now - (clock[step] as number));
  times.sort((a, b) => a - b);
  rows.push({
    Workload: title,
    Median: percentile(times, 0.5),
    p95: percentile(times, 0.95),
    Longest: percentile(times, 1),
  });
  return times;
}

for (const [title, workload] of [
  ['100,000 events rebuilt from a stream', 'stream'],
  ['100,000 events rebuilt from an export', 'exported'],
] as const) {
  goal(`${title}: median (ms)`, percentile(await measure(title, workload, 5), 0.5), 'at most', 500);
}
for (const [title, workload] of [
  ['Scrolling 100,000 events', 'scroll'],
  ['200 live runs, 20 events a second each', 'live'],
] as const) {
  goal(`${title}: p95 frame (ms)`, percentile(await measure(title, workload, 240), 0.95), 'at most', 16);
}
await browser.close();

printTable("The console, in CPU milliseconds of the browser's main thread", rows);
printTable('Goals', goals);
