// Answers with code to colour and formulas to set. SEED varies them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../setup/shell.ts';
import { SEED, writer } from './text.ts';

const SOURCES = [
  { language: 'ts', folder: 'web/session', ending: '.ts' },
  { language: 'js', folder: 'tests/session', ending: '.mjs' },
  { language: 'css', folder: 'web/views/styles', ending: '.css' },
];
const LINES_IN_BLOCK = 220;

/** A folder's files, one file after another, from the file that SEED picks. */
export function sourceText(folder: string, ending: string): string {
  const files = readdirSync(join(root, folder))
    .filter((file) => file.endsWith(ending))
    .sort();
  const first = SEED % files.length;
  return [...files.slice(first), ...files.slice(0, first)]
    .map((file) => readFileSync(join(root, folder, file), 'utf8'))
    .join('\n')
    .replaceAll('```', '');
}

const sourceLines = (folder: string, ending: string) =>
  sourceText(folder, ending).split('\n').slice(0, LINES_IN_BLOCK).join('\n');

/** The project's own source in three languages, with a little prose between. */
export function codeAnswer(): string {
  const { sentence } = writer(5);
  return SOURCES.map(
    ({ language, folder, ending }) => `${sentence()}\n\n\`\`\`${language}\n${sourceLines(folder, ending)}\n\`\`\``,
  ).join('\n\n');
}

/** A worked solution. Each step is a sentence with two inline formulas, then a displayed one. */
export function mathAnswer(steps: number, first = 0): string {
  const { sentence } = writer(6);
  const step = (n: number) => String.raw`${sentence()} With $$x_{${n}} = \frac{a^${n % 9}}{b}$$ and $$\alpha \le ${n}$$:

$$
\sum_{k=0}^{${n}} \binom{${n}}{k} \int_0^\infty e^{-kx^2}\,dx = \sqrt{\frac{\pi}{${n + 1}}}
$$`;
  return Array.from({ length: steps }, (_, n) => step(first + n)).join('\n\n');
}
