// The script's vocabulary: how it finds columns, names and colours in what the user wrote.
import type { ColumnSummary } from '../data/table.ts';
import type { Selection } from './history.ts';
import type { Data, Plan } from './plan.ts';

/** What a rule may look at. */
export interface Situation {
  plan: Plan;
  data: Data;
  labels: Record<string, string[]>;
  selection?: Selection;
  /** The style guide as it is now, which a chart keeps to only from when it is restyled. */
  guide: Plan['style'];
}

/** A change to the plan, and the sentence that reports it once it is drawn. With no sentence, the chart is described. */
export interface Change {
  set: Partial<Plan>;
  said?: string;
}

/** A rule gives nothing unless it understands every word. */
export type Rule = (words: string, situation: Situation) => Change | undefined;

/** The request was understood, and cannot be done. Its message says why. */
export class Refusal extends Error {}

export const COLORS: Record<string, string> = {
  red: '#d62828',
  orange: '#f07f13',
  yellow: '#f2c200',
  gold: '#c9a227',
  green: '#2e9e44',
  'dark green': '#14602a',
  'light green': '#8fd694',
  teal: '#12a594',
  blue: '#1f66e0',
  'light blue': '#7fbdf5',
  'dark blue': '#12307a',
  navy: '#12307a',
  purple: '#8340c9',
  pink: '#ee6fb0',
  brown: '#8a5a2b',
  grey: '#85898f',
  gray: '#85898f',
  black: '#000000',
  white: '#ffffff',
};

export const COLOR = `${Object.keys(COLORS).join('|')}|#[0-9a-f]{6}`;

const POLITENESS =
  /\b(please|(can|could|would) you|i('d| would)? (want|like|need)( to see| to)?|let'?s|now|just|also|instead$|the|me|my)\b/g;

/** Lower case, with no politeness or punctuation. Names go through it too, so that they still match. */
export const plain = (text: string) =>
  text
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/[_"“”?!`-]|[.,]+\s*$/g, ' ')
    .trim()
    .replace(POLITENESS, ' ')
    .replace(/\s+/g, ' ')
    .replace(/^[ ,]+|[ ,]+$/g, '');

/** Prefers the very name to one that differs by a plural or by a unit in brackets. */
export function named<Item>(words: string, items: Item[], nameOf: (item: Item) => string): Item | undefined {
  const stem = (text: string) =>
    text
      .replace(/ ?[([].*[)\]]$| /g, '')
      .replace(/ies$/, 'y')
      .replace(/s$/, '');
  const alike = items.filter((item) => words && stem(plain(nameOf(item))) === stem(words));
  return alike.find((item) => plain(nameOf(item)) === words) ?? (alike.length === 1 ? alike[0] : undefined);
}

/** Words that say something else when they stand alone, even if a column's name has them. */
const NO_NAME = /^(.{0,2}|this|that|them|chart|graph|plot|total|sum|average|mean|min|max|count|rows|per|and)$/;

/** Part of a name will do, such as "revenue" for "Net Revenue", if only one column has it. */
export function columnNamed(words: string, { columns }: Data): ColumnSummary | undefined {
  const spaced = (name: string) => ` ${plain(name).replace(/[.:()]/g, ' ')} `;
  const having = NO_NAME.test(words) ? [] : columns.filter(({ name }) => spaced(name).includes(` ${words} `));
  return named(words, columns, ({ name }) => name) ?? (having.length === 1 ? having[0] : undefined);
}

/** Reads "a, b and c". It gives nothing unless each is found. */
export function each<Item>(words: string, find: (words: string) => Item | undefined): Item[] | undefined {
  const whole = find(words);
  const items = whole === undefined ? words.split(/,? (?:and|&) |, ?/).map(find) : [whole];
  return items.includes(undefined) ? undefined : (items as Item[]);
}

/** A name from the data, written so that Markdown leaves it alone. */
export const literal = (text: string) => text.replace(/[\\`*_[\]<>$~|#]/g, '\\$&');
