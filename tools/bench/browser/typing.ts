// Real key presses into the page's text box, timed by the browser from the press to the paint that shows it.
import { setTimeout as delay } from 'node:timers/promises';
import type { Page } from 'playwright-core';

/** The Event Timing API reports nothing faster, and rounds to 8 ms. */
const REPORTED_MS_MIN = 16;

/** Types the text over and over. Gives the function that ends that, and tells the wait for each key that was reported. */
export async function keepTyping(page: Page, text: string, keyMs: number) {
  const box = page.locator('textarea').first();
  await box.focus();
  const waits = await page.evaluateHandle((durationThreshold) => {
    const byKey = new Map<number, number>();
    new PerformanceObserver((list) => {
      for (const { interactionId: key, duration } of list.getEntries() as PerformanceEventTiming[]) {
        if (key) byKey.set(key, Math.max(duration, byKey.get(key) ?? 0));
      }
    }).observe({ type: 'event', durationThreshold } as PerformanceObserverInit);
    return byKey;
  }, REPORTED_MS_MIN);

  let typed = '';
  let isOver = false;
  async function type(): Promise<void> {
    while (!isOver) {
      const key = text[typed.length % text.length] as string;
      typed += key;
      await page.keyboard.type(key);
      await delay(keyMs);
    }
  }
  const typing = type();
  return async () => {
    isOver = true;
    await typing;
    if ((await box.inputValue()) !== typed) throw new Error('The text box does not hold what was typed.');
    return { keys: typed.length, waits: await waits.evaluate((byKey) => [...byKey.values()]) };
  };
}
