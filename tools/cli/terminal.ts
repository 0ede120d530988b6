// All output goes through here, so that no text from a stream, a file or a request can drive the terminal.
import { inspector } from '../../web/wasm/inspect.ts';

const printable = (text: string) => inspector().printable(text);
const joined = (lines: readonly string[]) => lines.map((line) => `${printable(line)}\n`).join('');

export function print(lines: string | readonly string[]): void {
  process.stdout.write(joined([lines].flat()));
}

export function complain(lines: string | readonly string[]): void {
  process.stderr.write(joined([lines].flat()));
}

const COLUMN_MAX = 48;

/** Lines with the cells in columns. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, Math.min(row[column]?.length ?? 0, COLUMN_MAX)), 0),
  );
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
