export type Cell = string | number | boolean | null;
export type ColumnType = 'number' | 'date' | 'boolean' | 'text' | 'empty';

export interface Column {
  name: string;
  type: ColumnType;
  values: Cell[];
}

/** All that the model learns of the data. */
export interface Summary {
  rows: number;
  columns: { name: string; type: ColumnType; missing: number; first: Cell[] }[];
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

export function datasetOf(columns: Column[]): Dataset {
  const summary: Summary = {
    rows: columns[0]?.values.length ?? 0,
    columns: columns.map(({ name, type, values }) => {
      const present = values.filter((cell) => cell !== null);
      return {
        name,
        type,
        missing: values.length - present.length,
        first: present.slice(0, FIRST_VALUES).map(clipped),
      };
    }),
  };
  return { summary, cells: new Blob([JSON.stringify(columns.map(({ name, values }) => [name, values]))]) };
}

function typeOf(values: Cell[]): ColumnType {
  const present = values.filter((cell) => cell !== null);
  if (present.length === 0) return 'empty';
  if (present.every((cell) => typeof cell === 'number')) return 'number';
  if (present.every((cell) => typeof cell === 'boolean')) return 'boolean';
  return present.every((cell) => /^\d{4}-\d\d-\d\d/.test(String(cell))) ? 'date' : 'text';
}

/** For what `generate()` returned. */
export function columnsOf(rows: unknown): Column[] {
  const isRow = (row: unknown) => row?.constructor === Object;
  if (!Array.isArray(rows) || rows.length === 0 || !rows.every(isRow)) {
    throw new Error('generate() must return an array of objects, one for each row.');
  }
  const names = new Set<string>(rows.flatMap(Object.keys));
  if (names.size > COLUMNS_MAX) throw new Error(`The rows have more than ${COLUMNS_MAX} columns.`);
  return Array.from(names, (name) => {
    const values = rows.map((row): Cell => (Object.hasOwn(row, name) ? row[name] : null));
    if (values.some((cell) => cell && typeof cell === 'object'))
      throw new Error(`"${name}" holds an object or a list.`);
    return { name, type: typeOf(values), values };
  });
}
