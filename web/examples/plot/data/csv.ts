// Finds the table in a CSV file as people save them, or says what is in the way.
import Papa from 'papaparse';
import { COLUMNS_MAX, type Column } from './table.ts';
import { type DecimalMark, isValue, isWord, type Survey, survey, typedColumn } from './values.ts';

/** A tie goes to the earlier one, as commas also turn up in numbers and titles. */
const DELIMITERS = ['\t', ';', '|', ','];
const TOTAL = /^((grand )?totals?|sum):?$/i;
const SAMPLE_ROWS = 100;
const SAMPLE_CHARACTERS = 500_000;

type Row = string[];

const extent = (row: Row) => row.findLastIndex((cell) => cell.trim() !== '') + 1;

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

function decode(bytes: ArrayBuffer | Uint8Array): string {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    if (!text.includes('\0')) return text.replace(/\r\n?/g, '\n');
  } catch {}
  throw new Error('The file is not UTF-8 text. In a spreadsheet, save it as "CSV UTF-8".');
}

function namesIn(header: Row): string[] {
  const names = new Set<string>();
  header.forEach((cell, index) => {
    const wanted = cell.trim() || `Column ${index + 1}`;
    let name = wanted;
    for (let copy = 2; names.has(name); copy++) name = `${wanted} (${copy})`;
    names.add(name);
  });
  return [...names];
}

/** What the columns that leave no doubt use. Else a point, but for files with semicolons, which come in both kinds. */
function usualMark(columns: Survey[], delimiter: string): DecimalMark | undefined {
  const used = new Set(columns.flatMap(({ marks }) => (marks.length === 1 ? marks : [])));
  if (used.size === 1) return [...used][0];
  const hasDecimalComma = ({ marks, present }: Survey) =>
    marks.length > 1 && present.some((cell) => cell.includes(','));
  return delimiter === ',' || (delimiter !== ';' && !columns.some(hasDecimalComma)) ? '.' : undefined;
}

/** A row that would be misread, and why. */
function faultIn(header: Row, body: Row[]): [Row, string] | undefined {
  const width = extent(header);
  const [first = [], ...next] = body.slice(0, SAMPLE_ROWS).map((row) => row.map((cell) => cell.trim()));
  const value = header.find((cell) => isValue(cell.trim()) && !/^(19|20)\d\d$/.test(cell.trim()));
  if (value && header.every((cell, index) => isValue(cell.trim()) === isValue(first[index] ?? ''))) {
    return [header, `should name the columns, but holds the value ${value}. Add a name for every column.`];
  }
  const isUnit = (cell: string, index: number) => isWord(cell) && next.every((row) => isValue(row[index] ?? ''));
  if (next.length > 1 && !first.some(isValue) && first.some(isUnit)) {
    return [body[0] as Row, 'has words where the rows below have values. Keep the header to one row.'];
  }
  const wide = body.find((row) => extent(row) > width);
  if (wide) return [wide, `has ${extent(wide)} cells, but the header names ${width}.`];
  const last = body.at(-1) as Row;
  if (TOTAL.test(last[0]?.trim() ?? '') && !body.slice(0, -1).some((row) => row[0] === last[0])) {
    return [last, 'is a total, which would be counted twice. Remove it.'];
  }
  const note = body.find((row) => row.length === 1 && width > 1);
  return note && [note, `("${note[0]?.slice(0, 40)}") is not a row of the table. Remove it.`];
}

export function readCsv(bytes: ArrayBuffer | Uint8Array): Column[] {
  const text = decode(bytes);
  const delimiter = delimiterOf(text);
  const { data, errors } = Papa.parse<Row>(text, { delimiter, newline: '\n' });
  const refuse = (row: Row | undefined, why: string) => new Error(`Row ${data.indexOf(row as Row) + 1} ${why}`);
  if (errors[0]) throw refuse(data[errors[0].row ?? 0], 'has a quote that is not closed where its cell ends.');

  const rows = data.filter((row) => extent(row) > 0);
  // Titles and notes stop short of the table's last column.
  const [usualExtent] = commonest(rows.slice(0, SAMPLE_ROWS).map(extent));
  const start = rows.findIndex((row) => extent(row) >= usualExtent);
  const header = rows[start] ?? [];
  const width = extent(header);
  const isHeaderAgain = (row: Row) => width > 1 && row.every((cell, index) => cell === header[index]);
  const body = rows.slice(start + 1).filter((row) => !isHeaderAgain(row));
  if (body.length === 0) throw new Error('The file has no rows of data below a header.');
  if (width > COLUMNS_MAX) throw new Error(`The file has more than ${COLUMNS_MAX} columns.`);

  const fault = faultIn(header, body);
  if (fault) throw refuse(...fault);

  const isUnused = (index: number) => !header[index]?.trim() && body.every((row) => !row[index]?.trim());
  const columns = namesIn(header.slice(0, width)).flatMap((name, index) => {
    if (isUnused(index)) return [];
    return survey(
      name,
      body.map((row) => row[index]?.trim() ?? ''),
    );
  });
  const mark = usualMark(columns, delimiter);
  return columns.map((column) => typedColumn(column, mark));
}
