export type Cell = string | number | boolean | null;
export type ColumnType = 'number' | 'year' | 'date' | 'boolean' | 'text' | 'empty';

export interface Column {
  name: string;
  type: ColumnType;
  values: Cell[];
  /** What the file wrote beside each number, such as a currency sign. */
  unit?: string;
}

export interface Table {
  columns: Column[];
  /** What was left out in reading the file. */
  notes: string[];
}

export interface ColumnSummary extends Omit<Column, 'values'> {
  missing: number;
  distinct: number;
  first: Cell[];
  /** The earliest and the latest of a column of dates. */
  range?: Cell[];
}

/** All that the model learns of the data. */
export interface Summary {
  rows: number;
  columns: ColumnSummary[];
  notes: string[];
}

/** The cells stay in a blob, which passes between workers without the page reading it. */
export interface Dataset {
  summary: Summary;
  cells: Blob;
}

const FIRST_VALUES = 3;
const VALUE_CHARACTERS = 80;
export const COLUMNS_MAX = 500;

const clipped = (cell: Cell) => (typeof cell === 'string' ? cell.slice(0, VALUE_CHARACTERS) : cell);

export function datasetOf({ columns, notes }: Table): Dataset {
  const summary: Summary = {
    rows: columns[0]?.values.length ?? 0,
    columns: columns.map(({ values, ...column }) => {
      const present = values.filter((cell) => cell !== null);
      const distinct = [...new Set(present)];
      const dates = column.type === 'date' ? distinct.toSorted() : [];
      return {
        ...column,
        missing: values.length - present.length,
        distinct: distinct.length,
        first: present.slice(0, FIRST_VALUES).map(clipped),
        ...(dates.length > 0 && { range: [dates[0], dates.at(-1)] as Cell[] }),
      };
    }),
    notes,
  };
  return { summary, cells: new Blob([JSON.stringify(columns.map(({ name, values }) => [name, values]))]) };
}

/** Years are told from amounts such as 1995 by the column's name, or by counting up one at a time. */
export function numberType(name: string, values: Cell[]): ColumnType {
  const years = [...new Set(values)].filter((cell) => cell !== null) as number[];
  if (!years.every((year) => Number.isInteger(year) && year >= 1500 && year <= 2200)) return 'number';
  const isRun = years.length > 2 && Math.max(...years) - Math.min(...years) === years.length - 1;
  return isRun || /year|^(yr|fy)|jahr|ann[ée]e|a[nñ]o$|date|season|period|time/i.test(name) ? 'year' : 'number';
}

function typeOf(name: string, values: Cell[]): ColumnType {
  const present = values.filter((cell) => cell !== null);
  if (present.length === 0) return 'empty';
  if (present.every((cell) => typeof cell === 'number')) return numberType(name, values);
  if (present.every((cell) => typeof cell === 'boolean')) return 'boolean';
  return present.every((cell) => /^\d{4}-\d\d(-\d\d|$)/.test(String(cell))) ? 'date' : 'text';
}

/** For what `generate()` returned. */
export function tableOf(rows: unknown): Table {
  const isRow = (row: unknown) => row?.constructor === Object;
  if (!Array.isArray(rows) || rows.length === 0 || !rows.every(isRow)) {
    throw new Error('generate() must return an array of objects, one for each row.');
  }
  const names = new Set<string>(rows.flatMap(Object.keys));
  if (names.size > COLUMNS_MAX) throw new Error(`The rows have more than ${COLUMNS_MAX} columns.`);
  const columns = Array.from(names, (name) => {
    const values = rows.map((row): Cell => (Object.hasOwn(row, name) ? row[name] : null));
    if (values.some((cell) => cell && typeof cell === 'object'))
      throw new Error(`"${name}" holds an object or a list.`);
    return { name, type: typeOf(name, values), values };
  });
  return { columns, notes: [] };
}
