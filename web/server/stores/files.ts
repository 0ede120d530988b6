// A file for each log.
import { type LogOptions, type Logs, type Store, Watchers } from '../store.ts';
import { appendRecords, bytesAt, hashOf, ignoreMissing, recordsIn, statOf } from './file-records.ts';
import { fileThreads } from './file-threads.ts';

const SWEEP_EVERY_MS = 60_000;

/** The default store. It keeps its files in `folder`, readable by this user alone. */
export function fileStore(folder = '.runglass'): Store {
  if (!globalThis.process?.getBuiltinModule) {
    throw new Error('The file store needs Node 20.16 or later. On another host, pass `store`, such as a Redis store.');
  }
  return { shared: false, open: (kind, options) => openLogs(folder, kind, options), threads: fileThreads(folder) };
}

function openLogs(root: string, kind: string, { keepMs, flush }: LogOptions): Logs {
  const fs = process.getBuiltinModule('node:fs/promises');
  const { join, resolve } = process.getBuiltinModule('node:path');

  const folder = resolve(root, kind);
  const pathOf = (id: string) => join(folder, `${hashOf(id)}.log`);
  const isExpired = (file: { mtimeMs: number }) => file.mtimeMs + keepMs < Date.now();
  const watchers = new Watchers();

  async function sweep() {
    for (const name of await fs.readdir(folder)) {
      if (!/^[0-9a-f]{64}\.log$/.test(name)) continue;
      const file = await fs.stat(join(folder, name)).catch(ignoreMissing);
      if (file && isExpired(file)) await fs.rm(join(folder, name), { force: true });
    }
  }

  let nextSweep = 0;
  return {
    async append(id, records) {
      const appending = appendRecords(pathOf(id), records, flush);
      // The records can be read by now, so a run need not wait for the disk to hear of its cancel.
      if (flush) watchers.notify(id);
      await appending;
      watchers.notify(id);
      if (Date.now() < nextSweep || keepMs === Infinity) return;
      nextSweep = Date.now() + Math.min(keepMs, SWEEP_EVERY_MS);
      sweep().catch((error) => console.error(`Runglass cannot remove expired logs from ${folder}.`, error));
    },

    async read(id, cursor) {
      const path = pathOf(id);
      const stats = statOf(path);
      const hasNews = stats && !isExpired(stats) && stats.size > cursor;
      const bytes = hasNews && bytesAt(path, cursor, stats.size);
      if (!bytes) return { records: [], cursor };
      const end = bytes.lastIndexOf('\n') + 1;
      return { records: recordsIn(bytes.toString('utf8', 0, end)), cursor: cursor + end };
    },

    watch: watchers.watch,
    delete: async (id) => void (statOf(pathOf(id)) && (await fs.unlink(pathOf(id)).catch(ignoreMissing))),
  };
}
