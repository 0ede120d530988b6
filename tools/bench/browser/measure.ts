// One contender in a fresh page, with the main thread's CPU time read from outside.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Browser } from 'playwright-core';
import { launchChromium } from '../../setup/browser.ts';
import { TaskError } from '../../setup/shell.ts';
import { bundle, bundles, type Contender } from './contenders.ts';
import type { Job } from './page.ts';
import { type Breakdown, breakDown, TRACE_CATEGORIES } from './trace.ts';
import { keepTyping } from './typing.ts';
import { warmUp } from './workloads.ts';

export interface Streamed extends Partial<Breakdown> {
  /** The main thread's time, until the page is quiet. */
  cpu: number;
  /** That of all threads in the page's process: workers, the compiler, the collector and rasterizing too. */
  process?: number;
  /** If not, `cpu` is only what it had used by the time limit. */
  finished: boolean;
}

// Playwright answers every request, so nothing listens here.
const ORIGIN = 'http://localhost';
const RUN_LIMIT_MS = Number(process.env.LIMIT ?? 30) * 1000;
const QUIET = { windowMs: 100, cpuMs: 2, processMs: 10, windowsMax: 100 };

const bundled = new Set<string>();
let browser: Browser | undefined;

export async function closeBrowser(): Promise<void> {
  await browser?.close();
  browser = undefined;
}

const html = (who: Contender) => `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
${existsSync(join(bundles, who, 'main.css')) ? `<link rel="stylesheet" href="/${who}/main.css">` : ''}
<style>body { margin: 0; font: 16px/1.5 sans-serif } #scroller { height: 100vh; overflow-y: scroll }
main { width: 720px; margin: auto } pre { overflow-x: auto }</style>
<div id="scroller">Loading</div><script type="module" src="/page/main.js"></script>`;

export async function openPage(who: Contender) {
  for (const name of ['page', who] as const) if (!bundled.has(name)) await bundle(name).then(() => bundled.add(name));
  browser ??= await launchChromium();
  const chromium = browser;
  const page = await chromium.newPage({ viewport: { width: 1000, height: 800 } });
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.message));
  await page.route('**/*', (route) => {
    const { pathname } = new URL(route.request().url());
    return route.fulfill(
      pathname === '/' ? { contentType: 'text/html', body: html(who) } : { path: bundles + pathname },
    );
  });
  await page.goto(ORIGIN);

  const cdp = await page.context().newCDPSession(page);
  await cdp.send('Performance.enable', { timeDomain: 'threadTicks' });
  const metric = async (name: string) =>
    (await cdp.send('Performance.getMetrics')).metrics.find((entry) => entry.name === name)?.value as number;
  const cpuClock = async () => (await metric('TaskDuration')) * 1000;
  const processClock = async () => (await metric('ProcessTime')) * 1000;
  const collectGarbage = () => cdp.send('HeapProfiler.collectGarbage');

  async function quiet(): Promise<void> {
    for (let window = 0; window < QUIET.windowsMax; window++) {
      const [cpu, process] = [await cpuClock(), await processClock()];
      await delay(QUIET.windowMs);
      if ((await cpuClock()) - cpu <= QUIET.cpuMs && (await processClock()) - process <= QUIET.processMs) return;
    }
  }

  const adapter = `/${who}/main.js`;

  async function load(job: Job): Promise<void> {
    await page.evaluate((json) => bench.load(json), JSON.stringify(job));
    if (job.stored) await page.evaluate((adapter) => bench.keep(adapter), adapter);
    await quiet();
  }

  /** The CPU time to import the contender, if this is its first mount, and draw `job.messages`, deferred work included. */
  async function mount(job: Job): Promise<number> {
    await load(job);
    const start = await cpuClock();
    await page.evaluate((adapter) => bench.mount(adapter), adapter);
    await quiet();
    return (await cpuClock()) - start;
  }

  const run = () => page.evaluate((limitMs) => bench.run(limitMs), RUN_LIMIT_MS);

  return {
    mount,
    /** Like `mount`, and traced. `shown` is the CPU time until the last message is on the screen. */
    async open(job: Job) {
      await load(job);
      await collectGarbage();
      await chromium.startTracing(page, { categories: TRACE_CATEGORIES });
      const [start, processStart] = [await cpuClock(), await processClock()];
      await page.evaluate((adapter) => bench.open(adapter), adapter);
      const shown = (await cpuClock()) - start;
      await quiet();
      const times = { shown, cpu: (await cpuClock()) - start, process: (await processClock()) - processStart };
      return { ...times, ...breakDown(await chromium.stopTracing()) };
    },
    type: (text: string, keyMs: number) => keepTyping(page, text, keyMs),
    slowDown: (rate: number) => cdp.send('Emulation.setCPUThrottlingRate', { rate }),
    async warmUp(): Promise<void> {
      await mount(warmUp);
      await run();
    },
    /** Streams the answer of the job that was mounted last. */
    async stream(traced: boolean): Promise<Streamed> {
      await collectGarbage();
      if (traced) await chromium.startTracing(page, { categories: TRACE_CATEGORIES });
      const [start, processStart, threadStart] = [await cpuClock(), await processClock(), await metric('ThreadTime')];
      const finished = await Promise.race([run(), delay(RUN_LIMIT_MS + 2000, 'blocked' as const, { ref: false })]);
      if (finished !== 'blocked') {
        if (finished) await quiet();
        const times = { cpu: (await cpuClock()) - start, process: (await processClock()) - processStart };
        return { ...times, finished, ...(traced && breakDown(await chromium.stopTracing())) };
      }
      // A task that has not ended is in no task's duration, and keeps its page from closing.
      const cpu = ((await metric('ThreadTime')) - threadStart) * 1000;
      await closeBrowser();
      return { cpu, finished: false };
    },
    async megabytes() {
      await collectGarbage();
      return {
        heap: (await metric('JSHeapUsedSize')) / 1e6,
        wasm: (await page.evaluate(() => bench.wasmBytes())) / 1e6,
      };
    },
    async close(screenshot?: string): Promise<void> {
      if (errors.length > 0) throw new TaskError(`${who} failed in the page: ${errors.join('\n')}`);
      if (page.isClosed()) return;
      if (screenshot) await page.screenshot({ path: join(bundles, `${who}-${screenshot}.png`) });
      await page.context().close();
    },
  };
}

/** Mounts and streams a job in a page that is warmed up. A trace adds work that grows with the DOM to each frame. */
export async function measure(
  who: Contender,
  job: Job,
  traced: boolean,
  screenshot?: string,
): Promise<Streamed & { mount: number }> {
  const page = await openPage(who);
  await page.warmUp();
  const result = { mount: await page.mount(job), ...(await page.stream(traced)) };
  await page.close(screenshot);
  return result;
}

/** Each contender's run with the median `cpu`. They take turns, so that a change in the machine's load hits all alike. */
export async function medianRuns<Run extends { cpu: number }>(
  contenders: Contender[],
  repeats: number,
  runOnce: (who: Contender) => Promise<Run>,
): Promise<Map<Contender, Run>> {
  const runs = new Map(contenders.map((who): [Contender, Run[]] => [who, []]));
  for (let repeat = 0; repeat < repeats; repeat++) {
    // A run of several seconds is steady enough.
    for (const [who, own] of runs) if (!own.some(({ cpu }) => cpu > 5000)) own.push(await runOnce(who));
  }
  return new Map([...runs].map(([who, own]) => [who, own.sort((a, b) => a.cpu - b.cpu)[own.length >> 1] as Run]));
}
