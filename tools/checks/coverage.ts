// How many lines of each folder of core/ the native tests reach, by GCC's counters in build/native.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { outputOf, progress, root, TaskError } from '../setup/shell.ts';

/** The tests fail if a folder is below this. */
const PERCENT_MIN = 90;
const MISSED_LINES = 'build/native/missed-lines.txt';

/** For each file, by its path from core/, whether each line of code ran. */
type Lines = Map<string, Map<number, boolean>>;

interface GcovReport {
  files: { file: string; lines: { line_number: number; count: number }[] }[];
}

/** CMake's list, because the folder also holds the objects of sources that were deleted. */
function objectFiles(): string[] {
  const commands: { directory: string; command: string }[] = JSON.parse(
    readFileSync(join(root, 'build/native/compile_commands.json'), 'utf8'),
  );
  return commands.flatMap(({ directory, command }) => {
    const object = / -o (\S*runglass_\S+\.o) /.exec(command)?.[1];
    return object ? resolve(directory, object) : [];
  });
}

/** A header's line is in many objects, and has run if it ran in any. */
export function mergeReports(reports: GcovReport[], core: string): Lines {
  const merged: Lines = new Map();
  for (const { file, lines } of reports.flatMap(({ files }) => files)) {
    const path = relative(core, file);
    if (path.startsWith('..')) continue;
    const ran = merged.get(path) ?? new Map<number, boolean>();
    merged.set(path, ran);
    for (const { line_number, count } of lines) ran.set(line_number, count > 0 || ran.get(line_number) === true);
  }
  return merged;
}

export function totalsByFolder(lines: Lines): { folder: string; reached: number; total: number }[] {
  const folders = new Map<string, boolean[]>();
  for (const [path, ran] of lines) {
    const folder = path.split('/')[0] as string;
    folders.set(folder, [...(folders.get(folder) ?? []), ...ran.values()]);
  }
  return [...folders]
    .map(([folder, ran]) => ({ folder, reached: ran.filter(Boolean).length, total: ran.length }))
    .filter(({ total }) => total > 0)
    .sort((a, b) => a.folder.localeCompare(b.folder));
}

function listMissed(lines: Lines): string {
  const rows = [...lines].flatMap(([path, ran]) => {
    const missed = [...ran.keys()].filter((line) => !ran.get(line)).sort((a, b) => a - b);
    return missed.length > 0 ? `core/${path}: ${missed.join(' ')}\n` : [];
  });
  return rows.sort().join('');
}

function readCounters(objects: string[]): Lines {
  const gcov = process.env.GCOV ?? 'gcov';
  const printed = outputOf(gcov, ['--json-format', '--stdout', ...objects]);
  if (!printed) throw new TaskError(`${gcov} cannot read the counters. Set GCOV to the gcov of your compiler.`);
  const reports = printed.trim().split('\n');
  return mergeReports(
    reports.map((report) => JSON.parse(report)),
    join(root, 'core'),
  );
}

/** Runs the tests, and prints what they alone reached. */
export async function withCoverage(runTests: () => Promise<void>): Promise<void> {
  const objects = objectFiles().filter((object) => existsSync(object.replace(/o$/, 'gcno')));
  for (const object of objects) rmSync(object.replace(/o$/, 'gcda'), { force: true });
  await runTests();
  if (objects.length === 0) return progress('Coverage is measured only with GCC');

  const lines = readCounters(objects);
  writeFileSync(join(root, MISSED_LINES), listMissed(lines));
  const totals = totalsByFolder(lines);
  console.log(`Lines that ctest reaches. ${MISSED_LINES} lists the others.`);
  for (const { folder, reached, total } of totals) {
    const percent = (Math.floor((1000 * reached) / total) / 10).toFixed(1);
    console.log(`  core/${folder.padEnd(12)}${percent.padStart(6)}%  ${reached} of ${total}`);
  }
  const short = totals.filter(({ reached, total }) => 100 * reached < PERCENT_MIN * total);
  if (short.length > 0) {
    throw new TaskError(`Below ${PERCENT_MIN}%: ${short.map(({ folder }) => `core/${folder}`).join(', ')}.`);
  }
}
