// What earlier messages cost: to mount them, and to stream an answer below them.
import { type Contender, chooseContenders, views } from '../browser/contenders.ts';
import { measure, medianRuns, openPage } from '../browser/measure.ts';
import { answerJob } from '../browser/workloads.ts';
import { goal, printTable, type Selection } from '../suite.ts';
import { answer, history } from '../text.ts';

const jobAfter = (count: number) => ({ ...answerJob(answer(4000), 8), messages: history(count) });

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

async function streaming(selection: Selection): Promise<void> {
  const [empty, long] = [jobAfter(0), jobAfter(5000)];
  const runs = await medianRuns(chooseContenders(selection, [...views], ['dom']), selection.repeats, async (who) => ({
    alone: (await measure(who, empty, false)).cpu,
    ...(await measure(who, long, false, selection.screenshots ? 'history' : undefined)),
  }));
  printTable(
    '4 KB answer below 5,000 messages',
    [...runs].map(([Contender, { cpu, alone, mount }]) => ({
      Contender,
      CPU: cpu,
      'In an empty thread': alone,
      'To mount': mount,
    })),
  );
  for (const [who, { cpu, alone }] of runs) goal(`Below 5,000 messages: ${who} x empty`, cpu / alone, 'at most', 1.2);
}

export async function longThread(selection: Selection): Promise<void> {
  await mounting(selection);
  await streaming(selection);
}
