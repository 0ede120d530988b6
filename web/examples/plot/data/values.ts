// Gives a column of text its type. A spelling with two meanings is settled by the rest of the file, or by the user.
import { type DateOrder, dateOrders, dateReader, numberAsDate, spelled, zoneOf } from './dates.ts';
import { type Doubts, quoted } from './doubts.ts';
import { type DecimalMark, marksOf, readNumber, split } from './numbers.ts';
import { type Cell, type Column, numberType } from './table.ts';

const MISSING = /^(|'?[-–—?.]+|n[/.]?a\.?|#n\/a|#[a-z/0]+[!?]|null|nan|nat|none|\\n|-?inf(inity)?|\p{Sc}\s*-)$/iu;
const BOOLEAN = /^(true|false)$/i;
/** Numbers mixed with letters or led by a zero, which name things and measure nothing. */
const CODE = /^(0\d+|[a-z]+-?\d+|\d{16,})$/i;
const DATE_NAME = /^(?!.*\bto[ _-]date)(.*[ _])?(date|datum|fecha)$/i;
const SAMPLE_CELLS = 200;
/** A column of numbers or dates may have this many other spellings, or a tenth, before it is taken for text. */
const ODD_CELLS = 10;

type Read = (cell: string) => Cell | undefined;

const isNumber = (text: string) => marksOf(text).length > 0;

export const isValue = (text: string): boolean => isNumber(text) || dateOrders.some((order) => dateReader(order)(text));

export const isWord = (text: string): boolean => !MISSING.test(text) && !isValue(text);

interface Survey {
  name: string;
  cells: string[];
  /** Each cell that is not missing, once. */
  present: string[];
  /** The decimal marks, or the orders of a date, that read the most cells. Empty if too many are left. */
  marks: DecimalMark[];
  orders: DateOrder[];
}

function bestReadings<Way>(ways: Way[], cells: string[], readerFor: (way: Way) => Read): Way[] {
  const readers = ways.map(readerFor);
  const countsIn = (part: string[]) => readers.map((read) => part.filter((cell) => read(cell) !== undefined).length);
  if (Math.max(...countsIn(cells.slice(0, SAMPLE_CELLS))) === 0) return [];
  const counts = countsIn(cells);
  const most = Math.max(...counts);
  return cells.length - most <= Math.min(most, Math.max(ODD_CELLS, most / 10))
    ? ways.filter((_, index) => counts[index] === most)
    : [];
}

function survey(name: string, cells: string[]): Survey {
  const present = [...new Set(cells)].filter((cell) => !MISSING.test(cell));
  // 2019-20 is no month, so 2010-11 beside it is none either.
  const isSeasons = present.every(
    (cell) => /^\d{4}[-/]\d\d$/.test(cell) && (parseInt(cell, 10) + 1) % 100 === +cell.slice(5),
  );
  const orders = isSeasons ? [] : bestReadings(dateOrders, present, dateReader);
  const mayBeNumbers = orders.length === 0 && !present.some((cell) => CODE.test(cell));
  const marks = mayBeNumbers
    ? bestReadings<DecimalMark>(['.', ','], present, (mark) => (cell) => readNumber(cell, mark))
    : [];
  return { name, cells, present, marks, orders };
}

/** The one way that the columns which leave no doubt all use. */
function agreed<Way>(readings: Way[][]): Way | undefined {
  const used = new Set(readings.filter((ways) => ways.length === 1).flat());
  return used.size === 1 ? [...used][0] : undefined;
}

function markFor({ name, present, marks }: Survey, usual: DecimalMark | undefined, { ask }: Doubts) {
  const doubtful = marks.length > 1 && present.find((cell) => /[.,]/.test(split(cell).digits) && isNumber(cell));
  if (!doubtful) return marks[0] as DecimalMark;
  const label = (mark: DecimalMark) =>
    `${readNumber(doubtful, mark)} (the decimal mark is a ${mark === '.' ? 'point' : 'comma'})`;
  const choices = marks.map((value) => ({ value, label: label(value) }));
  return (
    usual ?? (ask({ id: 'mark', text: `Which number is ${quoted(doubtful)} in ${name}?`, choices }) as DecimalMark)
  );
}

function orderFor({ name, present, orders }: Survey, usual: DateOrder | undefined, { ask }: Doubts) {
  if (usual && orders.includes(usual)) return usual;
  const readers = orders.map(dateReader);
  const doubtful = orders.length > 1 && present.findLast((cell) => new Set(readers.map((read) => read(cell))).size > 1);
  if (!doubtful) return orders[0] as DateOrder;
  const choices = orders.flatMap((value) => {
    const date = dateReader(value)(doubtful);
    return date ? { value, label: spelled(date) } : [];
  });
  return ask({ id: `order ${orders}`, text: `Which date is ${quoted(doubtful)} in ${name}?`, choices }) as DateOrder;
}

/** Whether the cells that `read` cannot read are to count as missing. */
function mayLeaveOut({ name, cells, present }: Survey, read: Read, kind: string, { ask, notes }: Doubts): boolean {
  const odd = new Set(present.filter((cell) => read(cell) === undefined));
  const [example] = odd;
  if (example === undefined) return true;
  const choices = [
    { value: 'missing', label: 'Count such cells as missing' },
    { value: 'text', label: 'Read such columns as text' },
  ];
  const text = `${name} holds ${kind}s, but ${quoted(example)} is not one.`;
  if (ask({ id: `odd ${kind}`, text, choices }) === 'text') return false;
  const count = cells.filter((cell) => odd.has(cell)).length;
  const which = count === 1 ? `${quoted(example)} counts` : `${count} cells such as ${quoted(example)} count`;
  notes.push(`In ${name}, ${which} as missing.`);
  return true;
}

function typed(column: Survey, usual: { mark?: DecimalMark; order?: DateOrder }, doubts: Doubts): Column {
  const { name, cells, present, marks, orders } = column;
  function valuesBy(read: Read): Cell[] {
    const known = new Map(present.map((cell) => [cell, read(cell)]));
    return cells.map((cell) => known.get(cell) ?? null);
  }
  if (cells.every((cell) => !cell)) return { name, type: 'empty', values: valuesBy(String) };

  if (DATE_NAME.test(name) && present.length > 0 && present.every(numberAsDate)) {
    return { name, type: 'date', values: valuesBy(numberAsDate) };
  }
  if (orders.length > 0) {
    const read = dateReader(orderFor(column, usual.order, doubts));
    if (mayLeaveOut(column, read, 'date', doubts)) {
      const hasZones = new Set(present.map(zoneOf).filter(Boolean)).size > 1;
      if (hasZones) doubts.notes.push(`${name} has several time zones. Each time is shown as it is written.`);
      return { name, type: 'date', values: valuesBy(read) };
    }
  }
  const [unit, otherUnit] = new Set(
    marks.length > 0 ? present.filter(isNumber).flatMap((cell) => split(cell).unit ?? []) : [],
  );
  if (otherUnit) doubts.notes.push(`${name} is read as text, because it mixes ${unit} and ${otherUnit}.`);
  else if (marks.length > 0) {
    const mark = markFor(column, usual.mark, doubts);
    const read = (cell: string) => readNumber(cell, mark);
    const values = mayLeaveOut(column, read, 'number', doubts) && valuesBy(read);
    if (values) return { name, type: unit ? 'number' : numberType(name, values), values, ...(unit && { unit }) };
  }
  if (present.length > 0 && present.every((cell) => BOOLEAN.test(cell))) {
    return { name, type: 'boolean', values: valuesBy((cell) => /^t/i.test(cell)) };
  }
  // Among words, "NA" or "None" may well be one of them.
  return { name, type: 'text', values: cells.map((cell) => cell || null) };
}

export function typedColumns(texts: [name: string, cells: string[]][], delimiter: string, doubts: Doubts): Column[] {
  const columns = texts.map(([name, cells]) => survey(name, cells));
  const hasComma = columns.some(({ marks, present }) => marks.length > 1 && present.some((cell) => cell.includes(',')));
  // Files with semicolons come with either mark.
  const byDelimiter = delimiter === ',' || (delimiter !== ';' && !hasComma) ? '.' : undefined;
  const usual = {
    mark: agreed(columns.map(({ marks }) => marks)) ?? byDelimiter,
    order: agreed(columns.map(({ orders }) => orders)),
  };
  return columns.map((column) => typed(column, usual, doubts));
}
