// Seeded texts that are dense in Markdown.
import { readFileSync } from 'node:fs';

// Each dialect adds to those before it.
const ADDITIONS = JSON.parse(readFileSync(new URL('../core/markdown/vocabulary.json', import.meta.url), 'utf8'));

export function generate(random, dialect) {
  const known = ADDITIONS.slice(0, ADDITIONS.findIndex(({ id }) => id === dialect) + 1);
  const [spans, starts, lines] = ['spans', 'starts', 'lines'].map((kind) => known.flatMap((added) => added[kind]));
  const some = (list, most) => Array.from({ length: random(most + 1) }, () => list[random(list.length)]).join('');
  const line = () => some(starts, 2) + (random(3) === 0 ? lines[random(lines.length)] : some(spans, 10));
  return `${Array.from({ length: 1 + random(8) }, line).join('\n')}\n`;
}

/** Well-formed GFM, as a writer means it. */
export function generateGfm(random) {
  const pick = (list) => list[random(list.length)];
  const times = (most, make) => Array.from({ length: 1 + random(most) }, make);
  const word = () => pick(['foo', 'snake_case', 'é', '2', 'www.example.com/a', 'me@example.com', '`a\\|b`', '&copy;']);
  const span = () => pick([word, word, () => `**${word()}**`, () => `~~${word()}~~`, () => `[${word()}](/u)`])();
  const text = () => times(4, span).join(' ');
  const table = (columns) => {
    const row = (cell) => `| ${Array.from({ length: columns }, cell).join(' | ')} |`;
    return [row(text), row(() => pick(['-', ':--', '--:', ':-:'])), ...times(3, () => row(text))].join('\n');
  };
  const tasks = () => times(3, () => `- [${pick([' ', 'x'])}] ${text()}`).join('\n');
  const block = () => pick([text, tasks, () => table(1 + random(3)), () => block().replace(/^/gm, '> ')])();
  return `${times(4, block).join('\n\n')}\n`;
}
