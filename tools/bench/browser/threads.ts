// The conversations that the whole chat is timed on.
import { crc32, deflateSync } from 'node:zlib';
import { createThreads, memoryStore } from 'runglass/threads';
import { fetchOf, toChunks } from '../chunks.ts';
import { mathAnswer, sourceText } from '../rich-text.ts';
import { textStreams } from '../streams.ts';
import { randomFrom, SEED, writer } from '../text.ts';
import { END, type Stage } from './adapter.ts';

type Messages = Stage['messages'];

interface Turn {
  question: string;
  files?: { url: string; mediaType: string; filename: string }[];
  answer: string;
}

const sourceLines = sourceText('web/session', '.ts').split('\n');

/** Prose, a block of the project's source and six formulas, none of which another answer has. */
export function richAnswer(index: number, lines = 20): string {
  const { sentence } = writer(200 + index);
  const start = (index * 7) % (sourceLines.length - lines);
  const code = sourceLines.slice(start, start + lines).join('\n');
  return `## ${sentence()}\n\n${sentence()} ${sentence()}\n\n\`\`\`ts\n${code}\n\`\`\`\n\n${mathAnswer(2, index * 2)}`;
}

export const richTurns = (count: number): Turn[] =>
  Array.from({ length: count }, (_, index) => ({
    question: writer(100 + index).sentence(),
    answer: richAnswer(index) + (index === count - 1 ? `\n\n${END}.` : ''),
  }));

const PICTURE_PIXELS = 400;

/** A PNG of noise, which is as large as a photo of 480 KB. */
function picture(seed: number): string {
  const random = randomFrom(seed + SEED);
  const rowBytes = PICTURE_PIXELS * 3 + 1;
  const rows = Uint8Array.from({ length: rowBytes * PICTURE_PIXELS }, (_, at) => (at % rowBytes ? random() * 256 : 0));
  const word = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  function chunk(name: string, ...data: Buffer[]): Buffer[] {
    const body = Buffer.concat([Buffer.from(name), ...data]);
    return [word(body.length - name.length), body, word(crc32(body))];
  }
  const png = Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    ...chunk('IHDR', word(PICTURE_PIXELS), word(PICTURE_PIXELS), Buffer.of(8, 2, 0, 0, 0)),
    ...chunk('IDAT', deflateSync(rows)),
    ...chunk('IEND'),
  ]);
  return `data:image/png;base64,${png.toString('base64')}`;
}

/** Thirty short turns, of which the first `count` have a picture. */
export const turnsWithPictures = (count: number): Turn[] =>
  Array.from({ length: 30 }, (_, index) => ({
    question: writer(100 + index).sentence(),
    files: index < count ? [{ url: picture(index), mediaType: 'image/png', filename: `${index}.png` }] : undefined,
    answer: writer(200 + index).sentence(),
  }));

const asMessages = (turns: Turn[]): Messages =>
  turns.flatMap(
    ({ question, files = [], answer }, index): Messages => [
      {
        id: `u${index}`,
        role: 'user',
        parts: [{ type: 'text', text: question }, ...files.map((file) => ({ type: 'file' as const, ...file }))],
      },
      { id: `a${index}`, role: 'assistant', parts: [{ type: 'text', text: answer }] },
    ],
  );

/** What a store holds after these turns have really been had. */
async function asStored(turns: Turn[]): Promise<Stage['stored']> {
  const store = memoryStore();
  let events: string[] = [];
  const threads = createThreads({
    store,
    session: { url: '/api/chat', fetch: (url) => fetchOf(toChunks(events))(url) },
  });
  const session = threads.create();
  for (const { question, files, answer } of turns) {
    events = textStreams['ai-sdk']([answer]);
    await session.dispatch({ type: 'send', text: question, files });
  }
  await threads.dispose();
  const [info] = await store.list();
  const entries = info ? await store.read(info.id, 0) : [];
  return info && { info, entries: entries.map((entry, index) => ({ ...entry, revision: index + 1 })) };
}

/** The same thread as messages and as stored entries. */
export const earlier = async (turns: Turn[]) => ({ messages: asMessages(turns), stored: await asStored(turns) });
