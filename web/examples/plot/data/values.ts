// Gives a column of text its type. A spelling with two meanings is settled by the rest of the file, or refused.
import type { Cell, Column } from './table.ts';

export type DecimalMark = '.' | ',';

const MISSING = /^(|-|–|—|n\/?a|#n\/a|#[a-z/0]+[!?]|null|nan|none|-?inf(inity)?)$/i;
const BOOLEAN = /^(true|false)$/i;
const UNIT = /^[$€£¥]\s?|\s?[$€£¥%]$/g;
const NUMBERS = {
  '.': /^[+-]?((0|[1-9]\d*|[1-9]\d{0,2}([,\s'’]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i,
  ',': /^[+-]?((0|[1-9]\d*|[1-9]\d{0,2}([.\s'’]\d{3})+)(,\d+)?|,\d+)(e[+-]?\d+)?$/i,
};
const NOT_DIGITS = { '.': /[,\s'’]/g, ',': /[.\s'’]/g };
/** An identifier, whose last digits a number would lose. */
const TOO_LONG = /^\d{16,}$/;
const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ](\d\d?:\d\d.*))?$/;
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const MONTH_NAMED = /^(?:(\d\d?)[ -])?([a-z]{3})[a-z]*\.?[ -](?:(\d\d?),? )?(\d{4})$/i;
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?:[T ](\d\d?:\d\d.*))?$/;

/** Without its currency or percent sign, and with an accountant's brackets or trailing minus as a sign. */
function bare(text: string): string {
  if (/^[\d.,]+$/.test(text)) return text;
  const signed = text
    .normalize('NFKC')
    .replace(/^\((.*)\)$|^(.*)-$/, '-$1$2')
    .replace('−', '-');
  return signed.startsWith('-') ? `-${signed.slice(1).replace(UNIT, '')}` : signed.replace(UNIT, '');
}

const isNumber = (text: string, mark: DecimalMark) => NUMBERS[mark].test(bare(text)) && !TOO_LONG.test(text);

export const isValue = (text: string): boolean =>
  isNumber(text, '.') || isNumber(text, ',') || YEAR_FIRST.test(text) || YEAR_LAST.test(text);

export const isWord = (text: string): boolean => !MISSING.test(text) && !isValue(text);

export interface Survey {
  name: string;
  cells: string[];
  present: string[];
  /** Those with which every value is a number. */
  marks: DecimalMark[];
}

export function survey(name: string, cells: string[]): Survey {
  const present = cells.filter((cell) => !MISSING.test(cell));
  const marks = (['.', ','] as const).filter((mark) => present.every((cell) => isNumber(cell, mark)));
  return { name, cells, present, marks };
}

function numberReader({ name, present, marks }: Survey, usual: DecimalMark | undefined) {
  const doubtful = marks.length > 1 && present.find((cell) => /[.,]/.test(cell));
  if (doubtful && !usual) {
    throw new Error(`In "${name}", ${doubtful} could have decimals or thousands. Save it with no thousands separator.`);
  }
  const mark = (doubtful ? usual : marks[0]) as DecimalMark;
  return (cell: string) => Number(bare(cell).replace(NOT_DIGITS[mark], '').replace(',', '.'));
}

function isoDate(year = '', month = '', day = '', time?: string): string | undefined {
  if (+month < 1 || +month > 12 || +day < 1 || +day > 31) return undefined;
  const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  if (!time) return date;
  const [, hour = '', rest, half] = /^(\d+)(.*?)\s?([ap]m)?$/i.exec(time) ?? [];
  const hours = half ? (+hour % 12) + (/p/i.test(half) ? 12 : 0) : +hour;
  return `${date}T${String(hours).padStart(2, '0')}${rest}`;
}

const dateOrder = (pattern: RegExp, year: number, month: number, day: number) => (cell: string) => {
  const match = pattern.exec(cell);
  return match ? isoDate(match[year], match[month], match[day], match[4]) : undefined;
};

function namedMonthDate(cell: string): string | undefined {
  const [, dayBefore, month = '', dayAfter, year] = MONTH_NAMED.exec(cell) ?? [];
  return isoDate(year, String(MONTHS.indexOf(month.toLowerCase()) + 1), dayBefore ?? dayAfter);
}

function dateReader({ name, present }: Survey) {
  if (present.every(namedMonthDate)) return namedMonthDate;
  const orders = [dateOrder(YEAR_FIRST, 1, 2, 3), dateOrder(YEAR_LAST, 3, 2, 1), dateOrder(YEAR_LAST, 3, 1, 2)];
  const [first, second] = orders.filter((order) => present.every(order));
  // Nobody writes the month first with dots.
  const doubtful = second && present.find((cell) => !/^\d+\./.test(cell) && first?.(cell) !== second(cell));
  if (doubtful) {
    throw new Error(`In "${name}", ${doubtful} could have the day or the month first. Save dates as 2026-03-31.`);
  }
  return first;
}

export function typedColumn(column: Survey, usualMark: DecimalMark | undefined): Column {
  const { name, cells, present, marks } = column;
  const as = (type: Column['type'], read: (cell: string) => Cell | undefined): Column => ({
    name,
    type,
    values: cells.map((cell) => (MISSING.test(cell) ? null : (read(cell) ?? null))),
  });
  if (cells.every((cell) => !cell)) return as('empty', () => null);
  // Among words, "NA" or "None" may well be one of them.
  const text = (): Column => ({ name, type: 'text', values: cells.map((cell) => cell || null) });
  if (present.length === 0) return text();
  if (marks.length > 0) return as('number', numberReader(column, usualMark));
  if (present.every((cell) => BOOLEAN.test(cell))) return as('boolean', (cell) => /^t/i.test(cell));
  const readDate = dateReader(column);
  return readDate ? as('date', readDate) : text();
}
