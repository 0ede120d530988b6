// Runs scripts in page.tsx, in a Chromium that draws each frame as soon as it can.
import { build } from 'esbuild';
import { launchChromium } from '../../setup/browser.ts';
import { root } from '../../setup/shell.ts';
import type { Script } from './scripts.ts';

export const pageInterfaces = ['dom', 'react', 'branded', 'element', 'nowasm'] as const;

export async function openFeaturePage(who: (typeof pageInterfaces)[number]) {
  const contents = `${who === 'nowasm' ? "import 'runglass/nowasm';" : ''} import './tools/bench/features/page.tsx';`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: root },
    ignoreAnnotations: true, // Or the page would count as having no side effects.
    define: { 'process.env.NODE_ENV': '"production"' },
    ...{ outdir: '/', bundle: true, jsx: 'automatic', write: false, logLevel: 'error' },
  });
  const browser = await launchChromium(['--disable-frame-rate-limit']);
  const page = await browser.newPage({ viewport: { width: 1000, height: 800 } });
  await page.setContent('<!doctype html><body style="height: 100vh; margin: 0">');
  for (const { path, text: content } of outputFiles) {
    await (path.endsWith('.css') ? page.addStyleTag({ content }) : page.addScriptTag({ content }));
  }
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  async function cpuClock(): Promise<number> {
    const { metrics } = await devtools.send('Performance.getMetrics');
    return (metrics.find(({ name }) => name === 'ThreadTime')?.value as number) * 1000;
  }

  return {
    /** The main thread's CPU time. */
    async time(script: Script): Promise<number> {
      const given = [who === 'nowasm' ? 'dom' : who, JSON.stringify(script)] as const;
      const task = await page.evaluateHandle(([view, json]) => featurePage.prepareScript(view, json), given);
      await devtools.send('HeapProfiler.collectGarbage');
      const start = await cpuClock();
      await task.evaluate((run) => run());
      return (await cpuClock()) - start;
    },
    close: () => browser.close(),
  };
}
