// Holds the includes of core/ to its layers, which docs/architecture.md explains.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';

/** What each folder stands on. It may also include whatever those stand on. */
const STANDS_ON: Record<string, string[]> = {
  base: [],
  events: ['base'],
  markdown: ['base'],
  thread: ['events'],
  wire: ['thread'],
  connection: ['wire'],
  store: ['connection', 'markdown'],
  trust: ['connection', 'markdown'],
  view: ['connection', 'markdown'],
  engine: ['store', 'trust', 'view'],
  inspect: ['engine'],
};

/** In these folders no two modules may include each other, even through others. A module is a header and its .cpp. */
const WITHOUT_CYCLES = ['thread'];

interface Include {
  file: string;
  line: number;
  /** From core/, or as written for a library's header. */
  header: string;
}

const folderOf = (path: string) => path.split('/')[0] as string;
const moduleOf = (path: string) => path.replace(/\.\w+$/, '');

/** All that one or more steps lead to. */
function reachable(from: string, next: (name: string) => string[]): Set<string> {
  const found = new Set(next(from));
  for (const name of found) for (const further of next(name)) found.add(further);
  return found;
}

function includesOf(sources: Map<string, string>): Include[] {
  return [...sources].flatMap(([file, text]) =>
    text.split('\n').flatMap((code, index) => {
      const written = /^\s*#\s*include\s*["<](.+?)[">]/.exec(code)?.[1];
      if (!written) return [];
      const beside = posix.join(posix.dirname(file), written);
      return { file, line: index + 1, header: sources.has(beside) ? beside : posix.normalize(written) };
    }),
  );
}

function faultOf({ file, header }: Include, sources: Map<string, string>): string | undefined {
  const [from, to] = [folderOf(file), folderOf(header)];
  if (to === 'nlohmann') {
    if (from !== 'base') return 'only base may include nlohmann_json';
    return header.includes('/detail/') ? `${header} is no public header` : undefined;
  }
  if (!sources.has(header) || from === to) return undefined;
  return reachable(from, (folder) => STANDS_ON[folder] ?? []).has(to) ? undefined : `${from} may not include ${header}`;
}

/** Describes each group of modules that include each other, with the includes that hold it together. */
function cyclesIn(folder: string, includes: Include[]): string[] {
  const inner = includes.filter(
    ({ file, header }) =>
      folderOf(file) === folder && folderOf(header) === folder && moduleOf(file) !== moduleOf(header),
  );
  const included = (name: string) =>
    inner.filter(({ file }) => moduleOf(file) === name).map(({ header }) => moduleOf(header));
  const reaches = new Map(inner.map(({ file }) => [moduleOf(file), reachable(moduleOf(file), included)]));
  return [...reaches].flatMap(([name, reached]) => {
    const group = [...reached].filter((other) => reaches.get(other)?.has(name)).sort();
    if (group[0] !== name) return [];
    const links = inner
      .filter(({ file, header }) => group.includes(moduleOf(file)) && group.includes(moduleOf(header)))
      .map(({ file, line, header }) => `\n  core/${file}:${line}: ${header}`);
    return `These modules include each other: ${group.join(', ')}${links.join('')}`;
  });
}

/** Takes the text of each file by its path from core/, and gives a message for each fault. */
export function layerFaults(sources: Map<string, string>): string[] {
  const includes = includesOf(sources);
  const unlisted = [...new Set([...sources.keys()].map(folderOf))].filter((folder) => !(folder in STANDS_ON));
  return [
    ...unlisted.map((folder) => `core/${folder} has no layer in tools/checks/layers.ts`),
    ...includes.flatMap((include) => {
      const fault = faultOf(include, sources);
      return fault ? `core/${include.file}:${include.line}: ${fault}` : [];
    }),
    ...WITHOUT_CYCLES.flatMap((folder) => cyclesIn(folder, includes)),
  ];
}

export function readSources(core: string): Map<string, string> {
  const paths = readdirSync(core, { recursive: true, encoding: 'utf8' }).filter((path) => /\.([ch]pp|inc)$/.test(path));
  return new Map(paths.sort().map((path) => [path, readFileSync(join(core, path), 'utf8')]));
}
