// tsx tools/bench/trust.ts: how long the reviewer takes to open a large log, and an edit ratio to compute.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { editRatio } from '../../web/features/trust/edits.ts';
import { ReviewLogs } from '../review/logs.ts';
import { cpuTime } from './suite.ts';

const EVENTS = 100_000;
const TRACES = 40_000;
const WORDS = 10_000;

function writeLogs(folder: string): void {
  const write = (kind: string, length: number, record: (index: number, traceId: string, at: Date) => object) => {
    const lines = Array.from({ length }, (_, index) => {
      const traceId = (Math.imul(index % TRACES, 2654435761) >>> 0).toString(16).padStart(8, '0').repeat(4);
      return `\x1e${JSON.stringify(record(index, traceId, new Date(1.8e12 + index * 1000)))}\n`;
    });
    mkdirSync(join(folder, kind));
    writeFileSync(join(folder, kind, 'sample.log'), lines.join(''));
  };
  const owner = 'sample-user';
  write('runs', TRACES, (index, traceId, at) => {
    return { traceId, owner, threadId: `t${index}`, prompt: `Sample question ${index}`, startedAt: at, endedAt: at };
  });
  const kinds = [
    { type: 'thumb', value: 'down', reason: 'The figure in the second sentence is out of date.' },
    { type: 'copy', value: true },
    { type: 'edit', value: 0.2 },
  ];
  write('feedback', EVENTS, (index, trace_id, timestamp) => {
    return { owner, event: { trace_id, message_id: 'm1', ...kinds[index % kinds.length], timestamp } };
  });
}

async function openingMs(): Promise<number> {
  const folder = mkdtempSync(join(tmpdir(), 'runglass-'));
  writeLogs(folder);
  try {
    // One round, as a user opens it cold.
    return await cpuTime(() => {
      const logs = new ReviewLogs(folder, []);
      if (logs.summary().events !== EVENTS) throw new Error('The reviewer lost events.');
      logs.list({ filter: 'negative', limit: 100 });
    }, 1);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function editRatioMs(): Promise<number> {
  // Unlike from the first word to the last, so that no common start or end shortens the work.
  const draft = (step: number) =>
    Array.from({ length: WORDS }, (_, index) => `word${((index + 1) * step) % 2999}`).join(' ');
  const [original, edited] = [draft(7), draft(11)];
  return cpuTime(() => editRatio(original, edited), 3);
}

const results = {
  'open 100,000 feedback events': { 'CPU ms': Math.round(await openingMs()), 'goal (ms)': 2000 },
  'edit ratio of two 10,000-word drafts': { 'CPU ms': Math.round(await editRatioMs()), 'goal (ms)': 50 },
};
console.table(results);
if (Object.values(results).some((row) => row['CPU ms'] >= row['goal (ms)'])) process.exitCode = 1;
