// A folder for each owner, with these files for each thread:
// - `.log` has its entries, and `.words` the words of its passages. Both are sequences of records, as in files.ts.
// - `.json` has its row as it was when last at rest, so that the list reads no entries. Only its title is not in the log.
// - `.deleted` is empty, and is all that remains of a deleted thread.
import { matches, wordsOf } from '../../features/threads/words.ts';
import { Watchers } from '../store.ts';
import {
  headAfter,
  mayRename,
  pageOf,
  rowOf,
  type ThreadEntry,
  type ThreadHead,
  type ThreadRow,
  type ThreadTable,
  tombstone,
} from '../threads/table.ts';
import { appendRecords, createFolder, hashOf, ignoreMissing, recordsIn, statOf } from './file-records.ts';

const VERSION = 1;
const REMEMBERED_HEADS_MAX = 4096;
const FILES_AT_ONCE = 32;

// These go by path, so that two stores on one folder in one process act as one.
const watchers = /* @__PURE__ */ new Watchers<[ThreadHead, ThreadEntry?]>();
const turns = /* @__PURE__ */ new Map<string, Promise<unknown>>();
/** Each holds for as long as its log has that size, which spares reading the log before each write. */
const remembered = /* @__PURE__ */ new Map<string, { head: ThreadHead; size: number }>();

function inTurn<Value>(path: string, task: () => Promise<Value>): Promise<Value> {
  const done = (turns.get(path) ?? Promise.resolve()).then(task);
  const over: Promise<unknown> = done.catch(() => {}).then(() => turns.get(path) === over && turns.delete(path));
  turns.set(path, over);
  return done;
}

function remember(path: string, head: ThreadHead, size: number): void {
  remembered.delete(path);
  remembered.set(path, { head, size });
  if (remembered.size > REMEMBERED_HEADS_MAX) remembered.delete(remembered.keys().next().value as string);
}

export function fileThreads(root: string): ThreadTable {
  const fs = process.getBuiltinModule('node:fs/promises');
  const { dirname, join, resolve } = process.getBuiltinModule('node:path');
  const top = resolve(root, 'threads');
  const folderOf = (owner: string) => join(top, hashOf(JSON.stringify(owner)));
  const pathOf = (owner: string, id: string) => join(folderOf(owner), hashOf(JSON.stringify(id)));
  const bytesOf = async (path: string) => statOf(path) && fs.readFile(path).catch(ignoreMissing);
  const readRecords = async (path: string) => recordsIn((await bytesOf(path))?.toString() ?? '');

  async function readRow(path: string): Promise<ThreadRow | undefined> {
    const bytes = await bytesOf(path);
    return bytes && rowOf(JSON.parse(bytes.toString()));
  }

  /** A reader sees the old file or the new one, whenever the process dies. */
  async function replace(path: string, write: (draft: string) => Promise<unknown>): Promise<void> {
    if (statOf(`${path}.new`)) await fs.rm(`${path}.new`, { force: true });
    await write(`${path}.new`);
    await fs.rename(`${path}.new`, path);
  }

  const writeRow = (path: string, row: ThreadRow) =>
    replace(`${path}.json`, (draft) =>
      fs.writeFile(draft, JSON.stringify({ version: VERSION, ...rowOf(row) }), { mode: 0o600, flush: true }),
    );

  async function load(path: string, id: string, after: number): ReturnType<ThreadTable['read']> {
    const known = remembered.get(path);
    if (known && after >= known.head.revision && statOf(`${path}.log`)?.size === known.size) {
      return { head: known.head, entries: [] };
    }
    const [deleted, row, log] = await Promise.all([
      bytesOf(`${path}.deleted`),
      readRow(`${path}.json`),
      bytesOf(`${path}.log`),
    ]);
    if (deleted) return { head: tombstone(id), entries: [] };
    if (!row || !log) return;
    let head: ThreadHead | undefined;
    const entries: ThreadEntry[] = [];
    for (const record of recordsIn(log.toString())) {
      const tab = record.indexOf('\t');
      const { whole, ...fields } = JSON.parse(record.slice(0, tab));
      const { revision } = fields;
      // A process that was frozen just before a write may have added a revision that was taken. The first one counts.
      if (head && revision !== head.revision + 1) continue;
      head = { ...row, ...fields };
      if (revision > after) entries.push({ revision, whole, text: record.slice(tab + 1) });
    }
    if (head) remember(path, head, log.length);
    return head && { head, entries };
  }

  const headAt = async (path: string, id: string) => (await load(path, id, Infinity))?.head;

  async function rowsOf(owner: string): Promise<ThreadRow[]> {
    const names = (await fs.readdir(folderOf(owner)).catch(ignoreMissing)) ?? [];
    const paths = names.filter((name) => name.endsWith('.json')).map((name) => join(folderOf(owner), name));
    const rows: (ThreadRow | undefined)[] = [];
    while (paths.length > 0) rows.push(...(await Promise.all(paths.splice(-FILES_AT_ONCE).map(readRow))));
    return rows.flatMap((row) => (row ? (remembered.get(pathOf(owner, row.id))?.head ?? row) : []));
  }

  return {
    read(owner, id, after) {
      const path = pathOf(owner, id);
      return inTurn(path, () => load(path, id, after));
    },

    write(owner, change) {
      const { row, entry, leader, passages, flush = false } = change;
      const path = pathOf(owner, row.id);
      return inTurn(path, async () => {
        const before = await headAt(path, row.id);
        const head = headAfter(before, change);
        if (!head) return false;
        if (!before) await createFolder(folderOf(owner));
        const words = passages.map(([key, text]) => JSON.stringify([key, wordsOf(text).join(' ')]));
        const index = () => words.length > 0 && appendRecords(`${path}.words`, words);
        // The entry makes the change count, so at rest it comes last. A leader that dies is made up for by the next.
        const isAtWork = before && leader;
        if (!isAtWork) await Promise.all([writeRow(path, head), index()]);
        const { id, title, ...fields } = head;
        const records = [`${JSON.stringify({ ...fields, whole: entry.whole })}\t${entry.text}`];
        let size = entry.whole ? 0 : (remembered.get(path)?.size ?? Number.NaN);
        const append = async (file: string) => {
          size += await appendRecords(file, records, flush || entry.whole);
        };
        await Promise.all([entry.whole ? replace(`${path}.log`, append) : append(`${path}.log`), isAtWork && index()]);
        remember(path, head, size);
        watchers.notify(dirname(path), head, entry);
        return true;
      });
    },

    rename(owner, id, title, from) {
      const path = pathOf(owner, id);
      return inTurn(path, async () => {
        const head = await headAt(path, id);
        if (!mayRename(head, from)) return false;
        await writeRow(path, { ...head, title });
        remember(path, { ...head, title }, remembered.get(path)?.size ?? Number.NaN);
        watchers.notify(folderOf(owner), { ...head, title });
        return true;
      });
    },

    delete(owner, id) {
      const path = pathOf(owner, id);
      return inTurn(path, async () => {
        await createFolder(folderOf(owner));
        await fs.writeFile(`${path}.deleted`, '', { mode: 0o600, flush: true });
        remembered.delete(path);
        // The row goes last, so that a deletion that a crash cut short is still listed, and can be asked for again.
        for (const end of ['log', 'log.new', 'words', 'json.new', 'json'])
          await fs.rm(`${path}.${end}`, { force: true });
        watchers.notify(folderOf(owner), tombstone(id));
      });
    },

    list: async (owner, limit, after) => pageOf(await rowsOf(owner), limit, after),

    async search(owner, words, limit) {
      const found: ThreadRow[] = [];
      for (const row of pageOf(await rowsOf(owner), Infinity)) {
        const records = await readRecords(`${pathOf(owner, row.id)}.words`);
        const passages = new Map<number, string>(records.map((record) => JSON.parse(record)));
        if (matches(words, [row.title, ...passages.values()]) && found.push(row) >= limit) break;
      }
      return found;
    },

    watch: (owner, listener) => watchers.watch(folderOf(owner), listener),
  };
}
