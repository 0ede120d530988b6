// Opens threads in Chromium, each time in a new page.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { launchChromium } from '../../setup/browser.ts';
import { medians } from './measures.ts';
import type { Server } from './servers.ts';

/** For each number of messages, the milliseconds until the thread's end shows. */
export async function openingTimes(server: Server, sizes: number[]): Promise<number[]> {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL('page.ts', import.meta.url))],
    ...{ outdir: '/', bundle: true, minify: true, write: false, logLevel: 'error' },
  });
  const browser = await launchChromium();

  async function open(id: string): Promise<number> {
    const page = await browser.newPage({ viewport: { width: 1000, height: 800 } });
    // Any answer of the server's gives the page its origin.
    await page.goto(server.url);
    await page.setContent('<!doctype html><body style="height: 100vh; margin: 0">');
    for (const { path, text: content } of outputFiles) {
      await (path.endsWith('.css') ? page.addStyleTag({ content }) : page.addScriptTag({ content }));
    }
    const time = await page.evaluate<number>(`openThread('${id}')`);
    await page.close();
    return time;
  }

  const ids: string[] = [];
  for (const size of sizes) ids.push(await server.seed(size));
  return medians(3, ...ids.map((id) => () => open(id))).finally(() => browser.close());
}
