// A real model's pace on a slow device: how busy the main thread is, and how many frames are long.
import { nameOf } from '../browser/columns.ts';
import { type Contender, chooseContenders, contenderNames } from '../browser/contenders.ts';
import { medianRuns, openPage } from '../browser/measure.ts';
import { answerJob } from '../browser/workloads.ts';
import { goal, printTable, type Selection } from '../suite.ts';
import { answer } from '../text.ts';

const TOKENS_PER_SECOND = 50;
const SLOWDOWN = 4;
const USUAL: Contender[] = ['floor', 'streaming-markdown', 'dom'];

export async function slowDevice(selection: Selection): Promise<void> {
  const job = { ...answerJob(answer(4000), 1), chunksPerSecond: TOKENS_PER_SECOND };
  const runs = await medianRuns(chooseContenders(selection, contenderNames, USUAL), selection.repeats, async (who) => {
    const page = await openPage(who);
    await page.warmUp();
    await page.mount(job);
    await page.slowDown(SLOWDOWN);
    const run = await page.stream(true);
    await page.close(selection.screenshots ? 'slow' : undefined);
    return run;
  });
  const floor = runs.get('floor')?.cpu;
  printTable(
    `4 KB answer at ${TOKENS_PER_SECOND} tokens a second, with the CPU slowed ${SLOWDOWN} times`,
    [...runs].map(([who, run]) => ({
      Contender: nameOf(who, run),
      CPU: run.cpu,
      'x floor': floor && run.cpu / floor,
      '% of the main thread': (run.cpu / 10 / job.events.length) * TOKENS_PER_SECOND,
      'Frames over 50 ms': run.longFrames,
      'Worst frame': run.worstFrame,
    })),
  );
  goal('On a slow device: frames over 50 ms', runs.get('dom')?.longFrames ?? Number.NaN, 'at most', 0);
}
