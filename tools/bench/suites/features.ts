// What each feature costs through each interface, at its usual size and at ten times that.
import { openFeaturePage, pageInterfaces } from '../features/browser.ts';
import { nodeInterfaces } from '../features/node.ts';
import { readySteps } from '../features/play.ts';
import { type FeatureName, featureNames, features, type Script } from '../features/scripts.ts';
import { choose, cpuTime, goal, printTable, type Selection } from '../suite.ts';

export const interfaceNames = [...Object.keys(nodeInterfaces), ...pageInterfaces];

/** Multiplies both sizes, to bring out a cost that hides at the usual ones. */
const SCALE = Number(process.env.SCALE ?? 1);
/** Ten, with room for noise. */
const GROWTH_MAX = 12;

type Time = (script: Script) => Promise<number | undefined>;

async function measure(who: string, names: FeatureName[], time: Time): Promise<void> {
  const rows = [];
  for (const name of names) {
    const { title, usual, script } = features[name];
    const size = usual * SCALE;
    if ((await time(script(size))) === undefined) continue; // This warms up, too.
    const [large = 0, small = 0] = [await time(script(size * 10)), await time(script(size))];
    rows.push({ Feature: `${title} (${name})`, Size: size, CPU: small, 'At ten times': large, Growth: large / small });
  }
  printTable(`Features through: ${who}`, rows);
  goal(`Ten times a feature, ${who}: x CPU`, Math.max(...rows.map((row) => row.Growth)), 'at most', GROWTH_MAX);
}

export async function featureGrowth({ who, work, full, repeats }: Selection): Promise<void> {
  const names = choose(featureNames, work, featureNames);
  const chosen = choose(interfaceNames, who, full ? interfaceNames : ['reducer', 'dom']);
  for (const [name, prepare] of Object.entries(nodeInterfaces).filter(([name]) => chosen.includes(name))) {
    await measure(name, names, async (script) => {
      const task = await prepare(script, readySteps(script));
      return task && cpuTime(task, repeats + 1);
    });
  }
  for (const name of pageInterfaces.filter((name) => chosen.includes(name))) {
    const page = await openFeaturePage(name);
    await measure(name, names, page.time).finally(page.close);
  }
}
