// Markdown alone: whole texts beside marked and markdown-it, and how streaming grows with the text.
// Run it alone, after `npm run build`, with: npx tsx tools/bench/markdown.ts
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import MarkdownIt from 'markdown-it';
import { marked } from 'marked';
import { createMarkdownStream, renderMarkdown } from '../../web/entries/index.ts';

export interface MarkdownFigures {
  /** Milliseconds of CPU for each text. `ratio` is the faster peer's time over ours. */
  whole: Record<string, { runglass: number; marked: number; markdownIt: number; ratio: number }>;
  /** `ratio` is the cost of ten times the text. */
  scaling: Record<string, { small: number; large: number; ratio: number }>;
}

const ROUNDS = 7;
const ROUND_MS = 25;
const SMALL_SIZE = 10_000;
const FRAME_SIZE = 16;

const ANSWER = `## Caching a response

The **client** keeps each response for as long as its \`max-age\` allows, and then asks the server whether it is *still*
good. See [the guide](https://docs.example.com/caching) for the rules — most of them follow from the headers.

1. **Measure first**: a cache that is never hit only costs memory.
2. **Pick a key** that holds every input, such as the path and the language.
   - Leave out what changes with each request.

\`\`\`js
function lookUp(cache, request) {
  const entry = cache.get(request.url);
  return entry && entry.expires > Date.now() ? entry.response : undefined;
}
\`\`\`

| Header | Sent by | Meaning |
|---|---|---|
| \`ETag\` | server | Names this version of the content |
| \`If-None-Match\` | client | Asks for the content only if it changed |

> A stale answer that arrives at once is often better than a fresh one that comes late.

`;

const repeatTo = (size: number, unit: string) => unit.repeat(Math.ceil(size / unit.length));
const numbered = (size: number, unit: (index: number) => string) =>
  Array.from({ length: size / unit(10_000).length }, (_, index) => unit(10_000 + index)).join('');

const GROWING: Record<string, (size: number) => string> = {
  paragraph: (size) => repeatTo(size, 'Some **bold** words, `code` and a [link](https://example.com/a). '),
  'plain paragraph': (size) => repeatTo(size, '没有空格的文字'),
  list: (size) => repeatTo(size, '- An item with **bold** text\n'),
  table: (size) => `| a | b |\n|---|---|\n${repeatTo(size, '| one | **two** |\n')}`,
  fence: (size) => `\`\`\`js\n${repeatTo(size, 'const value = compute(1);\n')}`,
  ...Object.fromEntries(
    [
      '[',
      '[a ',
      '[a](',
      ']',
      '![a',
      '*',
      '*a ',
      '**a _b ',
      '* ',
      '`',
      'a`` b``` ',
      '$',
      '$1 ',
      '\\(a ',
      '<a ',
      '> ',
    ].map((unit) => [`run of ${JSON.stringify(unit)}`, (size: number) => repeatTo(size, unit)]),
  ),
  'unclosed backtick': (size) => `\`${repeatTo(size, 'word ')}`,
  'longer and longer backticks': (size) =>
    Array.from({ length: Math.sqrt(2 * size) }, (_, index) => `a${'`'.repeat(index + 1)}`).join(''),
  'references defined later': (size) =>
    `${numbered(size / 2, (n) => `See [note ${n}] now. `)}\n\n${numbered(size / 2, (n) => `[note ${n}]: /${n}\n`)}`,
};

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** The least CPU time of each task over interleaved rounds. */
function measure<Name extends string>(tasks: Record<Name, () => unknown>): Record<Name, number> {
  const best = {} as Record<Name, number>;
  for (let round = 0; round < ROUNDS; round++) {
    for (const name of Object.keys(tasks) as Name[]) {
      const start = cpuMs();
      let runs = 0;
      for (; cpuMs() - start < ROUND_MS; runs++) tasks[name]();
      best[name] = Math.min(best[name] ?? Infinity, (cpuMs() - start) / runs);
    }
  }
  return best;
}

function streamWithFrames(text: string): void {
  const stream = createMarkdownStream();
  for (let start = 0; start < text.length; start += FRAME_SIZE) {
    stream.push(text.slice(start, start + FRAME_SIZE));
    stream.patches();
  }
  stream.end();
  stream.patches();
  stream.dispose();
}

async function benchmarkMarkdown(): Promise<MarkdownFigures> {
  const markdownIt = new MarkdownIt();
  const texts = {
    '1 KB answer': ANSWER,
    '20 KB answer': repeatTo(20_000, ANSWER),
    '100 KB answer': repeatTo(100_000, ANSWER),
    'CommonMark spec': readFileSync(createRequire(import.meta.url).resolve('commonmark-spec/spec.txt'), 'utf8'),
  };
  const figures: MarkdownFigures = { whole: {}, scaling: {} };
  for (const [name, text] of Object.entries(texts)) {
    const times = measure({
      runglass: () => renderMarkdown(text),
      marked: () => marked.parse(text),
      markdownIt: () => markdownIt.render(text),
    });
    figures.whole[name] = { ...times, ratio: Math.min(times.marked, times.markdownIt) / times.runglass };
  }
  for (const [name, make] of Object.entries(GROWING)) {
    const [small, large] = [make(SMALL_SIZE), make(10 * SMALL_SIZE)];
    const times = measure({ small: () => streamWithFrames(small), large: () => streamWithFrames(large) });
    figures.scaling[name] = { ...times, ratio: times.large / times.small };
  }
  return figures;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const rounded = JSON.stringify(await benchmarkMarkdown(), (_, value) => value.toPrecision?.(3) * 1 || value);
  for (const table of Object.values(JSON.parse(rounded))) console.table(table);
}
