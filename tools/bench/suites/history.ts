// What earlier messages cost: to mount them, and to stream an answer below them.
import { type Contender, chooseContenders, views } from '../browser/contenders.ts';
import { measure, medianRuns, openPage } from '../browser/measure.ts';
import { answerJob } from '../browser/workloads.ts';
import { goal, printTable, type Selection } from '../suite.ts';
import { answer, history } from '../text.ts';

const jobAfter = (count: number, kilobytes = 4) => ({
  ...answerJob(answer(kilobytes * 1000), 8),
  messages: history(count),
});

async function mounting(selection: Selection): Promise<void> {
  const job = jobAfter(500);
  const contenders = chooseContenders(selection, [...views, 'streamdown'], ['dom']);
  const runs = await medianRuns(contenders, selection.repeats, async (who) => {
    const page = await openPage(who);
    await page.warmUp();
    const cpu = await page.mount(job);
    await page.close(selection.screenshots ? 'mount' : undefined);
    return { cpu };
  });
  printTable(
    'Mounting 500 messages',
    [...runs].map(([Contender, { cpu }]) => ({ Contender, CPU: cpu })),
  );
  const cpu = (who: Contender) => runs.get(who)?.cpu ?? Number.NaN;
  goal('Mounting 500 messages: x faster than streamdown', cpu('streamdown') / cpu('dom'), 'at least', 5);
}

async function streaming(selection: Selection, kilobytes: number): Promise<void> {
  const title = `${kilobytes} KB answer below 5,000 messages`;
  const [empty, long] = [jobAfter(0, kilobytes), jobAfter(5000, kilobytes)];
  const runs = await medianRuns(chooseContenders(selection, [...views], ['dom']), selection.repeats, async (who) => ({
    alone: (await measure(who, empty, false)).cpu,
    ...(await measure(who, long, false, selection.screenshots ? 'history' : undefined)),
  }));
  printTable(
    title,
    [...runs].map(([Contender, { cpu, alone, mount }]) => ({
      Contender,
      CPU: cpu,
      'In an empty thread': alone,
      'To mount': mount,
    })),
  );
  for (const [who, { cpu, alone }] of runs) goal(`${title}: ${who} x empty`, cpu / alone, 'at most', 1.2);
}

export async function longThread(selection: Selection): Promise<void> {
  await mounting(selection);
  for (const kilobytes of selection.full ? [4, 20] : [4]) await streaming(selection, kilobytes);
}
