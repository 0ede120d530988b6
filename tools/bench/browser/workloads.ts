// The answers that are streamed into the page.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../setup/shell.ts';
import { codeAnswer, mathAnswer } from '../rich-text.ts';
import { textStreams, toolStream } from '../streams.ts';
import { answer, tokens, writer } from '../text.ts';
import { END } from './adapter.ts';
import type { Job } from './page.ts';

const RECORDINGS = join(root, '../shared/data/recorded/openai-chat');

function textJob(deltas: string[], eventsPerFrame?: number): Job {
  return { events: textStreams['ai-sdk']([...deltas, `\n\n${END}.\n`]), eventsPerFrame, messages: [] };
}

export const answerJob = (text: string, eventsPerFrame?: number): Job => textJob(tokens(text), eventsPerFrame);

/** Real models' answers in their own tokens, one after another. */
function recordedDeltas(): string[] {
  return readdirSync(RECORDINGS)
    .filter((file) => file.endsWith('.chunks.txt'))
    .flatMap((file) => {
      const lines = readFileSync(join(RECORDINGS, file), 'utf8').split('\n').filter(Boolean);
      const contents = lines.map((line) => JSON.parse(line).choices?.[0]?.delta?.content);
      return [...contents.filter((content) => content && typeof content === 'string'), '\n\n'];
    });
}

export const workloads = {
  md20k: { title: '20 KB answer, paced', job: () => answerJob(answer(20_000), 8) },
  md100k: { title: '100 KB answer, paced', job: () => answerJob(answer(100_000), 64) },
  fence: { title: '1,500-line fence, paced', job: () => answerJob(writer(2).fence(1500), 32) },
  table: { title: '300-row table, paced', job: () => answerJob(writer(3).table(300), 16) },
  burst: { title: '100 KB answer, at once', job: () => answerJob(answer(100_000)) },
  code: { title: 'Coding answer, paced', job: () => answerJob(codeAnswer(), 16) },
  'code-burst': { title: 'Coding answer, at once', job: () => answerJob(codeAnswer()) },
  math: { title: '180 formulas, paced', job: () => answerJob(mathAnswer(60), 16) },
  'math-burst': { title: '180 formulas, at once', job: () => answerJob(mathAnswer(60)) },
  tool: {
    title: '200 KB tool argument, at once',
    job: (): Job => ({ events: toolStream(200_000, END), messages: [] }),
  },
  question: {
    title: '200 KB tool argument that waits for the user, at once',
    job: (): Job => ({ events: toolStream(200_000, END, false), messages: [] }),
  },
  tokens: { title: '1 KB answer, a token a frame', job: () => answerJob(answer(1000), 1) },
  recorded: { title: 'Recorded answers, paced', job: () => textJob(recordedDeltas(), 8) },
};

export type Workload = keyof typeof workloads;

export const workloadNames = (Object.keys(workloads) as Workload[]).filter(
  (name) => name !== 'recorded' || existsSync(RECORDINGS),
);

export const warmUp: Job = answerJob(`${writer(9).answer(1200)}\n\n${writer(9).table(3)}`, 32);
