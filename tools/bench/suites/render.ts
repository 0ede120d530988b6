// The CPU time for one streamed answer.
import { nameOf, timingColumns } from '../browser/columns.ts';
import {
  type Contender,
  chatPeers,
  chats,
  chooseContenders,
  contenderNames,
  heavyPeers,
  views,
} from '../browser/contenders.ts';
import { measure, medianRuns, type Streamed } from '../browser/measure.ts';
import type { Job } from '../browser/page.ts';
import { type Workload, workloadNames, workloads } from '../browser/workloads.ts';
import { choose, goal, printTable, type Selection } from '../suite.ts';

const LIGHT: Contender[] = ['floor', 'streaming-markdown', ...views];
const RICH: Contender[] = ['rich', 'streamdown-rich'];
const DECORATED: Contender[] = ['floor', 'dom', ...RICH];
const PLAIN = contenderNames.filter((who) => ![...RICH, ...chats, ...chatPeers].includes(who));
const ABLE: Record<Workload, Contender[]> = {
  md20k: [...LIGHT, ...heavyPeers],
  md100k: PLAIN,
  fence: [...LIGHT, 'streamdown'],
  table: LIGHT,
  burst: PLAIN,
  code: DECORATED,
  'code-burst': DECORATED,
  math: DECORATED,
  'math-burst': DECORATED,
  tool: ['floor', ...views, 'nowasm', 'streamdown'],
  question: ['floor', ...views],
  tokens: ['floor', 'streaming-markdown', 'dom', 'streamdown'],
  recorded: ['floor', 'streaming-markdown', 'dom', 'streamdown'],
};

/** What the contenders in RICH must show before their run ends. */
const AWAITED: Partial<Record<Workload, Job['awaits']>> = {
  code: 'colours',
  'code-burst': 'colours',
  math: 'formulas',
  'math-burst': 'formulas',
};

function checkGoals(work: Workload, runs: Map<Contender, Streamed>): void {
  const { title } = workloads[work];
  const cpu = (who: Contender) => runs.get(who)?.cpu ?? Number.NaN;
  const ownName = AWAITED[work] ? 'rich' : 'dom';
  const own = runs.get(ownName)?.finished === false ? Number.POSITIVE_INFINITY : cpu(ownName);
  const worstFrame = (limit: number) =>
    goal(`${title}: worst frame, ms`, runs.get(ownName)?.worstFrame ?? Number.NaN, 'at most', limit);
  const nearFloor = (limit: number) => goal(`${title}: x floor`, own / cpu('floor'), 'at most', limit);
  const beats = (who: Contender, times: number) =>
    goal(`${title}: x faster than ${who}`, cpu(who) / own, 'at least', times);

  if (work === 'md20k' || work === 'md100k' || work === 'recorded') {
    nearFloor(1.15);
    for (const peer of heavyPeers) beats(peer, 2);
  } else if (work === 'fence') {
    beats('streaming-markdown', 3);
  } else if (work === 'table') {
    beats('streaming-markdown', 1.5);
  } else if (work === 'burst') {
    beats('streaming-markdown', 2);
    worstFrame(50);
  } else if (work === 'code') {
    nearFloor(1.4);
    beats('streamdown-rich', 2);
    worstFrame(16);
  } else if (work === 'code-burst') {
    beats('streamdown-rich', 10);
  } else if (work === 'math') {
    beats('streamdown-rich', 2.5);
    worstFrame(16);
  } else if (work === 'tool' || work === 'question') {
    nearFloor(2);
  }
  goal(`${title}: beside 3,000 threads x 300`, cpu('list3000') / cpu('list300'), 'at most', 1.15);
  for (const view of ['react', 'branded', 'element'] as const)
    goal(`${title}: ${view} x dom`, cpu(view) / own, 'at most', 1.15);
}

export async function render(selection: Selection): Promise<void> {
  const usual: Workload[] = selection.full ? workloadNames : ['md100k', 'fence', 'code', 'burst', 'tool'];
  for (const work of choose(workloadNames, selection.work, usual)) {
    const job = workloads[work].job();
    const able = selection.who && work !== 'tool' ? contenderNames : ABLE[work];
    const contenders = chooseContenders(selection, able, ['floor', 'streaming-markdown', 'dom', 'rich']);
    const repeats = selection.repeats * (job.eventsPerFrame ? 1 : 3);
    const runs = await medianRuns(contenders, repeats, (who) =>
      measure(
        who,
        RICH.includes(who) ? { ...job, awaits: AWAITED[work] } : job,
        true,
        selection.screenshots ? work : undefined,
      ),
    );
    const floor = runs.get('floor')?.cpu;
    printTable(
      workloads[work].title,
      [...runs].map(([who, run]) => ({
        Contender: nameOf(who, run),
        CPU: run.cpu,
        'x floor': floor && run.cpu / floor,
        ...timingColumns(run),
      })),
    );
    checkGoals(work, runs);
  }
}
