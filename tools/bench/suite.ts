// What a suite is given, and how it reports.

export interface Selection {
  /** Adds the slow peers and the further workloads. */
  full: boolean;
  who?: string[];
  work?: string[];
  repeats: number;
  /** Saves each page's last state in build/bench. */
  screenshots: boolean;
}

export type Suite = (selection: Selection) => Promise<void>;

/** The names that were asked for or, with no filter, the usual ones. */
export function choose<Name extends string>(all: Name[], asked: string[] | undefined, usual: Name[]): Name[] {
  return all.filter((name) => (asked ?? usual).includes(name));
}

/** The least CPU time of one call over a few rounds, in milliseconds. The first rounds warm the compiler up. */
export async function cpuTime(task: () => unknown, rounds: number): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < rounds; round++) {
    const start = process.cpuUsage();
    let calls = 0;
    let spent = 0;
    // The clock is coarse.
    for (; spent < 100; calls++) {
      await task();
      const { user, system } = process.cpuUsage(start);
      spent = (user + system) / 1000;
    }
    times.push(spent / calls);
  }
  return Math.min(...times);
}

type Cell = string | number | undefined;

function show(cell: Cell): string {
  if (typeof cell !== 'number') return cell ?? '';
  const digits = Number.isInteger(cell) || cell >= 100 ? 0 : cell >= 10 ? 1 : 2;
  return cell.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

/** Prints Markdown. The first row's keys are the headings. */
export function printTable(title: string, rows: Record<string, Cell>[]): void {
  if (!rows[0]) return;
  const headings = Object.keys(rows[0]);
  const cells = [headings, ...rows.map((row) => headings.map((heading) => show(row[heading])))];
  const widths = headings.map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  const rule = widths.map((width) => '-'.repeat(width));
  const line = (row: string[]) => `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`;
  console.log(`\n### ${title}\n\n${cells.toSpliced(1, 0, rule).map(line).join('\n')}`);
}

export const goals: Record<string, Cell>[] = [];

/** A figure that is NaN needed a contender that did not run, and is left out. */
export function goal(name: string, figure: number, bound: 'at most' | 'at least', limit: number): void {
  if (Number.isNaN(figure)) return;
  const met = bound === 'at most' ? figure <= limit : figure >= limit;
  goals.push({ Goal: name, Figure: figure, Limit: `${bound} ${limit}`, Met: met ? 'yes' : 'NO' });
}
