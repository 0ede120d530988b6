// Seeded texts that are dense in Markdown.

const SPANS = [
  ...['foo', 'bar', 'a b', 'Baz', ' ', ' ', ' ', '  ', 'é', '“x”', '😀', '1', '.', '!', '(', ')', '"', '\t'],
  ...['*', '**', '***', '_', '__', '`', '``', '[', ']', '![', '\\', '\\*', '&amp;', '&#35;', '&no;', '<', '>'],
  ...['[a]', '[b][a]', '[b][]', '](/u)', '](/u "t")', '](<a b>)', '<https://example.com/a>', '<me@example.com>'],
];
const STARTS = [
  ...[
    '',
    '',
    '',
    '',
    '',
    ' ',
    '  ',
    '   ',
    '    ',
    '\t',
    '> ',
    '>',
    '- ',
    '* ',
    '+ ',
    '1. ',
    '1) ',
    '-   ',
    '# ',
    '## ',
  ],
];
const LINES = ['', '', '', '---', '===', '***', '```', '```js', '~~~', '[a]: /a', '[B]: /b "t"'];

const GFM_SPANS = [...SPANS, '~~', '~', ' www.example.com ', ' https://example.com/a_b. ', ' me@example.com '];
const CHAT_SPANS = [
  ...GFM_SPANS,
  ...['$', '$$', '\\(', '\\)', '\\[', '\\]', '<kbd>', '</kbd>', '<br>', '[^n]', '[1]', '|', '中：', 'שלום', '\r', '\0'],
  ...['</summary>', '</details>', '\ud83d', 'x'.repeat(90), '](javascript:alert(1))', '](//example.com/i.png)'],
  ...['<img src=x onerror=alert(1)>', '](java&#x09;script:x)', '](/a "\\" onclick=\\"x")', '<script>'],
];
const CHAT_LINES = [
  ...LINES,
  '| a | b |',
  '|-|:-:|',
  'a | b\n-|-',
  '$$',
  '<details>',
  '[^n]: note',
  '> [!TIP]',
  '```"><i>',
];

const VOCABULARIES = {
  commonmark: { spans: SPANS, starts: STARTS, lines: LINES },
  gfm: { spans: GFM_SPANS, starts: [...STARTS, '- [ ] '], lines: CHAT_LINES },
  chat: { spans: CHAT_SPANS, starts: [...STARTS, '- [x] ', '<summary>'], lines: CHAT_LINES },
};

export function generate(random, dialect) {
  const { spans, starts, lines } = VOCABULARIES[dialect];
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
