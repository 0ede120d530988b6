// The sample notes: those that the scripts find, and two more that have code and a formula.
import { bundledScripts } from '../../../web/dev/testing/bundled.ts';
import type { Note } from '../../../web/examples/notes/contract.ts';

export interface CitableNote extends Note {
  /** What a citation of it says, as in [N2]. It is the same in every answer. */
  label: string;
}

const inScripts = bundledScripts
  .flatMap(({ steps }) => steps.flatMap(({ calls = [] }) => calls))
  .flatMap(({ name, output }): Note[] => (name === 'read_note' ? [output as Note] : (Object(output).notes ?? [])));

const more: Note[] = [
  {
    id: 'n-402',
    title: 'Sample design: the streaming parser',
    excerpt: 'The code that reads a file row by row, which makes imports faster.',
    body: [
      'Imports get faster when the parser reads a file row by row. Memory then stays flat.',
      '```js\nfor await (const row of parse(file.stream())) {\n  await notes.add(row);\n}\n```',
    ].join('\n\n'),
  },
  {
    id: 'n-501',
    title: 'Sample pricing: the break-even point',
    excerpt: 'At $12 a seat, 500 seats cover the fixed costs.',
    body: [
      'A seat sells for $12 a month and costs $4 to serve. Fixed costs are $4,000 a month.',
      '$$\nn = \\frac{F}{p - c} = \\frac{4000}{12 - 4} = 500\n$$',
      'So we break even at **500 seats**.',
    ].join('\n\n'),
  },
];

export const notes: readonly CitableNote[] = [
  ...new Map([...inScripts, ...more].map((note) => [note.id, note])).values(),
]
  .sort((a, b) => a.id.localeCompare(b.id))
  .map((note, index) => ({ ...note, label: `N${index + 1}` }));

/** What a search reads. A word of the title counts twice. */
export const textOf = ({ title, excerpt, body }: Note): string => [title, title, excerpt, body].join('\n');
