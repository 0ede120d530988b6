// The whole chat beside assistant-ui and AI Elements: a long run, opening a thread, typing, and attachments.
import { END } from '../browser/adapter.ts';
import { nameOf, timingColumns } from '../browser/columns.ts';
import { type Contender, chatPeers, chats, chooseContenders } from '../browser/contenders.ts';
import { measure, medianRuns, openPage } from '../browser/measure.ts';
import type { Job } from '../browser/page.ts';
import { earlier, richAnswer, richTurns, turnsWithPictures } from '../browser/threads.ts';
import { answerJob } from '../browser/workloads.ts';
import { agentStream } from '../streams.ts';
import { choose, goal, printTable, type Selection } from '../suite.ts';
import { answer } from '../text.ts';

const TYPING = {
  slowdown: 4,
  tokensPerSecond: 100,
  keyMs: 120,
  text: 'Could you show that again, with a test for each step?',
};

/** Runs each contender in turn. A peer, which takes many times as long, runs only if it is asked for. */
function compare<Run extends { cpu: number }>(selection: Selection, runOnce: (who: Contender) => Promise<Run>) {
  return medianRuns(chooseContenders(selection, [...chats, ...chatPeers], [...chats]), selection.repeats, runOnce);
}

/** In a page of its own that is warmed up. */
async function inPage<Run>(
  who: Contender,
  screenshot: string | false,
  use: (page: Awaited<ReturnType<typeof openPage>>) => Promise<Run>,
): Promise<Run> {
  const page = await openPage(who);
  await page.warmUp();
  const run = await use(page);
  await page.close(screenshot || undefined);
  return run;
}

function beatsPeers(title: string, runs: Map<Contender, { cpu: number }>, own: Contender, times: number): void {
  const cpu = (who: Contender) => runs.get(who)?.cpu ?? Number.NaN;
  for (const peer of chatPeers) goal(`${title}: x faster than ${peer}`, cpu(peer) / cpu(own), 'at least', times);
}

async function longRun(selection: Selection): Promise<void> {
  const title = '500 calls with reasoning and 20 KB results';
  const job: Job = { events: agentStream(500, 20_000, END), eventsPerFrame: 32, messages: [] };
  const runs = await compare(selection, (who) => measure(who, job, true, selection.screenshots ? 'run' : undefined));
  printTable(
    title,
    [...runs].map(([who, run]) => ({
      Contender: nameOf(who, run),
      CPU: run.cpu,
      ...timingColumns(run),
    })),
  );
  beatsPeers(title, runs, 'chat', 3);
}

async function opening(selection: Selection): Promise<void> {
  const title = 'Opening 500 messages with code and math';
  const job = { events: [], ...(await earlier(richTurns(250))) };
  const runs = await compare(selection, (who) =>
    inPage(who, selection.screenshots && 'open', (page) => page.open(job)),
  );
  printTable(
    title,
    [...runs].map(([Contender, run]) => ({
      Contender,
      'Until the end shows': run.shown,
      CPU: run.cpu,
      Process: run.process,
      Script: run.script,
      Style: run.style,
      Layout: run.layout,
      'Worst frame': run.worstFrame,
    })),
  );
  beatsPeers(title, runs, 'chat-stored', 5);
  goal(`${title}: ms until the end shows`, runs.get('chat-stored')?.shown ?? Number.NaN, 'at most', 200);
}

async function typing(selection: Selection): Promise<void> {
  const { slowdown, tokensPerSecond, keyMs, text } = TYPING;
  const title = `Typing while an answer streams, with the CPU slowed ${slowdown} times`;
  const job = {
    ...answerJob(richAnswer(25, 60), 1),
    chunksPerSecond: tokensPerSecond,
    ...(await earlier(richTurns(25))),
  };
  const runs = await compare(selection, (who) =>
    inPage(who, selection.screenshots && 'typing', async (page) => {
      await page.mount(job);
      await page.slowDown(slowdown);
      const stopTyping = await page.type(text, keyMs);
      return { ...(await page.stream(true)), ...(await stopTyping()) };
    }),
  );
  printTable(
    title,
    [...runs].map(([who, run]) => ({
      Contender: nameOf(who, run),
      Keys: run.keys,
      'Keys over 50 ms': run.waits.filter((wait) => wait > 50).length,
      'Slowest key, wall ms': Math.max(0, ...run.waits),
      'Worst frame': run.worstFrame,
      CPU: run.cpu,
    })),
  );
  for (const who of chats) {
    const waits = runs.get(who)?.waits;
    if (waits) goal(`${title}: ${who}, slowest key, wall ms`, Math.max(0, ...waits), 'at most', 50);
  }
}

/** A request carries every earlier picture, so an answer of one word shows what the sending alone costs. */
async function attachments(selection: Selection): Promise<void> {
  const title = 'A 4 KB answer below pictures of 480 KB';
  const [few, many] = [await earlier(turnsWithPictures(3)), await earlier(turnsWithPictures(30))];
  const time = (who: Contender, thread: typeof few, text: string) =>
    inPage(who, selection.screenshots && 'attachments', async (page) => {
      await page.mount({ ...answerJob(text, 8), ...thread });
      return (await page.stream(false)).cpu;
    });
  const runs = await compare(selection, async (who) => ({
    few: await time(who, few, answer(4000)),
    cpu: await time(who, many, answer(4000)),
    sendingFew: await time(who, few, 'Yes'),
    sendingMany: await time(who, many, 'Yes'),
  }));
  const rows = [...runs].map(([Contender, run]) => ({
    Contender,
    'Below 3': run.few,
    'Below 30': run.cpu,
    Growth: run.cpu / run.few,
    'One word below 3': run.sendingFew,
    'One word below 30': run.sendingMany,
    'Growth of the rest': (run.cpu - run.sendingMany) / (run.few - run.sendingFew),
  }));
  printTable(title, rows);
  for (const { Contender, Growth } of rows.filter((row) => chats.some((who) => who === row.Contender)))
    goal(`${title}: ${Contender}, 30 x 3`, Growth, 'at most', 1.2);
}

const works = { run: longRun, open: opening, typing, pictures: attachments };

export const chatWorkNames = Object.keys(works) as (keyof typeof works)[];

export async function wholeChat(selection: Selection): Promise<void> {
  for (const name of choose(chatWorkNames, selection.work, chatWorkNames)) await works[name](selection);
}
