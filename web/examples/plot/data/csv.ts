// Finds the table in a CSV file as people save them, or says what is in the way.
import Papa from 'papaparse';
import { decode } from './decode.ts';
import { type Answers, createDoubts, type Doubts, quoted } from './doubts.ts';
import { COLUMNS_MAX, type Table } from './table.ts';
import { isValue, isWord, typedColumns } from './values.ts';

/** A tie goes to the earlier one, as commas also turn up in numbers and titles. */
const DELIMITERS = ['\t', ';', '|', ','];
const TOTAL = /^((grand |sub-?)?totals?|sum|summe|gesamt):?$/i;
const SAMPLE_ROWS = 100;
const SAMPLE_CHARACTERS = 500_000;
const ROW_CHOICES = [
  { value: 'data', label: 'It is data' },
  { value: 'names', label: 'It names the columns' },
];

type Row = string[];

const extent = (row: Row) => row.findLastIndex((cell) => cell !== '') + 1;

/** The commonest number, and how often it occurs. */
function commonest(numbers: number[]): [value: number, count: number] {
  const counts = new Map<number, number>();
  for (const number of numbers) counts.set(number, (counts.get(number) ?? 0) + 1);
  return [...counts].sort(([a, aCount], [b, bCount]) => bCount - aCount || b - a)[0] ?? [0, 0];
}

/** Papa Parse's own guess is thrown off by a title and by decimal commas. */
function delimiterOf(text: string): string {
  const scores = DELIMITERS.map((delimiter) => {
    const sample = { delimiter, preview: SAMPLE_ROWS, skipEmptyLines: 'greedy' } as const;
    const { data } = Papa.parse<Row>(text.slice(0, SAMPLE_CHARACTERS), sample);
    const [width, count] = commonest(data.map((row) => row.length));
    return width > 1 ? count / data.length : 0;
  });
  const best = Math.max(...scores);
  return (best > 0 && DELIMITERS[scores.indexOf(best)]) || ',';
}

function namesIn(header: Row): string[] {
  const names = new Set<string>();
  header.forEach((cell, index) => {
    const wanted = cell.replace(/\s+/g, ' ') || `Column ${index + 1}`;
    let name = wanted;
    for (let copy = 2; names.has(name); copy++) name = `${wanted} (${copy})`;
    names.add(name);
  });
  return [...names];
}

/** Years may name columns. Other values name them only if the user says so. */
function isHeader(row: Row, next: Row, { ask }: Doubts): boolean {
  const value = row.find((cell) => isValue(cell) && !/^(19|20)\d\d$/.test(cell));
  const looksAlike = row.every((cell, index) => !next[index] || isValue(cell) === isValue(next[index]));
  if (!value || !looksAlike) return true;
  return (
    ask({ id: 'header', text: `What is the first row, ${quoted(row.join(', '))}?`, choices: ROW_CHOICES }) === 'names'
  );
}

/** A row of words that stand above values, such as units, may be the header's second line. */
function continuesHeader([first = [], ...next]: Row[], { ask }: Doubts): boolean {
  const isUnit = (cell: string, index: number) => isWord(cell) && next.every((row) => isValue(row[index] ?? ''));
  if (next.length < 2 || first.some(isValue) || !first.some(isUnit)) return false;
  const text = `What is the row below the header, ${quoted(first.filter(Boolean).join(', '))}?`;
  return ask({ id: 'units', text, choices: ROW_CHOICES }) === 'names';
}

/** Leaves out the notes and the totals, which a chart would count a second time. */
function dataRows(body: Row[], width: number, { ask, notes }: Doubts): Row[] {
  const end = body.findLastIndex((row) => extent(row) > 1 || isValue(row[0] ?? '')) + 1;
  const isNote = (row: Row, index: number) =>
    width > 1 && (row.length === 1 ? !isValue(row[0] ?? '') : index >= end && /\S+[ :]\S* \S|: /.test(row[0] ?? ''));
  const isTotal = (row: Row) => TOTAL.test(row.find(Boolean) ?? '');
  const [rows, remarks] = [body.filter((row, index) => !isNote(row, index)), body.filter(isNote)];
  if (remarks[0]) notes.push(`Lines outside the table are left out, such as ${quoted(remarks[0][0] ?? '')}.`);

  const totals = rows.filter(isTotal);
  if (!totals[0] || totals.length === rows.length) return rows;
  const name = quoted(totals[0].find(Boolean) ?? '');
  const choices = [
    { value: 'totals', label: 'Leave them out' },
    { value: 'data', label: 'Keep them as data' },
  ];
  const question = { id: 'totals', text: `Rows marked ${name} may add up other rows.`, choices };
  if (totals[0] !== rows.at(-1) && ask(question) === 'data') return rows;
  notes.push(`${totals.length > 1 ? `${totals.length} rows marked ${name} are` : `The row ${name} is`} left out.`);
  return rows.filter((row) => !isTotal(row));
}

/** Throws `Unanswered` if the file can be read in two ways and `answers` does not say which. */
export function readCsv(bytes: Uint8Array, answers: Answers = {}): Table {
  const doubts = createDoubts(answers);
  const text = decode(bytes, doubts).replace(/\r\n?/g, '\n');
  const delimiter = delimiterOf(text);
  const transform = (cell: string) => cell.trim();
  const { data, errors } = Papa.parse<Row>(text, { delimiter, newline: '\n', transform });
  const refuse = (row: Row | undefined, why: string) => new Error(`Row ${data.indexOf(row as Row) + 1} ${why}`);
  if (errors[0]) throw refuse(data[errors[0].row ?? 0], 'has a quote that is not closed where its cell ends.');

  const rows = data.filter((row) => extent(row) > 0);
  if (rows.length === 0) throw new Error('The file is empty.');
  // Titles and notes stop short of the table's last column.
  const [usualExtent] = commonest(rows.slice(0, SAMPLE_ROWS).map(extent));
  const start = rows.findIndex((row) => extent(row) >= usualExtent);
  const top = rows[start] ?? [];
  const width = extent(top);
  if (width > COLUMNS_MAX) throw new Error(`The file has more than ${COLUMNS_MAX} columns.`);
  const isTopAgain = (row: Row) => width > 1 && row.every((cell, index) => cell === top[index]);

  const hasHeader = isHeader(top, rows[start + 1] ?? [], doubts);
  const body = hasHeader ? rows.slice(start + 1).filter((row) => !isTopAgain(row)) : rows.slice(start);
  const units = (continuesHeader(body.slice(0, SAMPLE_ROWS), doubts) && body.shift()) || [];
  const header = top.slice(0, width).map((cell, index) => (hasHeader ? `${cell} ${units[index] ?? ''}`.trim() : ''));
  const wide = body.find((row) => extent(row) > width);
  if (wide) throw refuse(wide, `has ${extent(wide)} cells, but the header names ${width}.`);

  const kept = dataRows(body, width, doubts);
  if (kept.length === 0) throw new Error('The file has no rows of data below a header.');
  const texts = namesIn(header)
    .map((name, index): [string, string[]] => [name, kept.map((row) => row[index] ?? '')])
    .filter(([, cells], index) => header[index] || cells.some(Boolean));
  return { columns: typedColumns(texts, delimiter, doubts), notes: doubts.notes };
}
