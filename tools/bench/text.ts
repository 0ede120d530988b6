// Seeded Markdown of the kinds that models write. SEED varies all of it.

export const SEED = Number(process.env.SEED ?? 0);

const COMMON_WORDS = 'the a of to and in is that for it with as on this you can be when each by'.split(' ');
const NAMES = (
  'stream buffer request response server client cache value function returns handles memory layout frame parser ' +
  'token message state update because however usually performance configuration important example between without ' +
  'connection'
).split(' ');
const WORDS = [...COMMON_WORDS, ...NAMES];

/** Mulberry32. */
export function randomFrom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

const lines = (count: number, line: (index: number) => string, separator = '\n') =>
  Array.from({ length: count }, (_, index) => line(index)).join(separator);

export function writer(seed: number) {
  const random = randomFrom(seed + SEED);
  const between = (least: number, most: number) => least + Math.floor(random() * (most - least + 1));
  const pick = (list: string[]) => list[between(0, list.length - 1)] as string;
  const name = () => pick(NAMES);
  const words = (least: number, most: number) => lines(between(least, most), () => pick(WORDS), ' ');
  const title = (least: number, most: number) => words(least, most).replace(/^./, (first) => first.toUpperCase());

  function span(): string {
    const chance = random();
    if (chance < 0.2) return `**${words(1, 3)}**`;
    if (chance < 0.4) return `\`${name()}()\``;
    if (chance < 0.47) return `*${words(1, 2)}*`;
    if (chance < 0.54) return `[${words(1, 3)}](https://docs.example.com/${name()})`;
    return chance < 0.6 ? `— ${pick(WORDS)}` : pick(WORDS);
  }

  const sentence = () => `${title(3, 8)} ${span()} ${words(2, 7)}.`;
  const paragraph = () => lines(between(2, 4), sentence, ' ');

  const list = (marker: (index: number) => string) =>
    lines(between(3, 6), (index) => {
      const item = `${marker(index)} **${title(1, 2)}**: ${sentence()}`;
      return random() < 0.15 ? `${item}\n${' '.repeat(marker(index).length + 1)}- ${sentence()}` : item;
    });

  const code = (count: number) =>
    lines(count, (index) => {
      if (index % 12 === 0) return `function ${name()}${index}(${name()}) {`;
      if (index % 12 >= 10) return index % 12 === 10 ? '}' : '';
      return `  const ${name()} = ${name()}(${between(0, 999)}, "${pick(WORDS)}");`;
    });

  const fence = (count: number) => `\`\`\`js\n${code(count)}\n\`\`\``;
  const row = (index: number) =>
    `| ${index + 1} | **${name()}** | \`${name()}\` | ${between(0, 9999)} | ${words(3, 6)} |`;
  const table = (rows: number) => `| Id | Name | Kind | Count | Notes |\n|---|---|---|---|---|\n${lines(rows, row)}`;

  const sections = [
    () => list(() => '-'),
    () => fence(between(6, 14)),
    () => list((index) => `${index + 1}.`),
    () => table(between(3, 5)),
    () => `> ${sentence()}`,
  ].flatMap((special) => [() => `## ${title(2, 5)}`, paragraph, special, paragraph]);

  function answer(size: number): string {
    let text = '';
    for (let index = 0; text.length < size; index++) text += `${sections[index % sections.length]?.()}\n\n`;
    return text.trimEnd();
  }

  function tokens(text: string): string[] {
    const pieces: string[] = [];
    for (let start = 0, end = 0; start < text.length; start = end) {
      end = start + between(2, 6);
      pieces.push(text.slice(start, end));
    }
    return pieces;
  }

  return { answer, fence, table, code, sentence, tokens };
}

export const answer = (size: number): string => writer(1).answer(size);
export const tokens = (text: string): string[] => writer(7).tokens(text);

/** AI SDK messages: questions of a sentence, and answers of 1 KB. */
export const history = (count: number) =>
  Array.from({ length: count }, (_, index) => {
    const own = writer(100 + index);
    const [role, text] = index % 2 ? (['assistant', own.answer(1000)] as const) : (['user', own.sentence()] as const);
    return { id: `h${index}`, role, parts: [{ type: 'text' as const, text }] };
  });
