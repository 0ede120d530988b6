// A file for each log, as a JSON text sequence (RFC 7464): a record that a crash cut short lacks its line feed,
// and the next one still starts at its own separator.
import { type LogOptions, type Logs, type Store, Watchers } from '../store.ts';

const SEPARATOR = '\x1e';
const SWEEP_EVERY_MS = 60_000;

/** The default store. It keeps its files in `folder`, readable by this user alone. */
export function fileStore(folder = '.runglass'): Store {
  if (!globalThis.process?.getBuiltinModule) {
    throw new Error('The file store needs Node 20.16 or later. On another host, pass `store`, such as a Redis store.');
  }
  return { shared: false, open: (kind, options) => openLogs(folder, kind, options) };
}

function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

function openLogs(root: string, kind: string, { keepMs, flush }: LogOptions): Logs {
  // Not imported, so that the kit still bundles for hosts that have no file system.
  const fs = process.getBuiltinModule('node:fs/promises');
  const { join, resolve } = process.getBuiltinModule('node:path');
  const { createHash } = process.getBuiltinModule('node:crypto');

  const folder = resolve(root, kind);
  const pathOf = (id: string) => join(folder, `${createHash('sha256').update(id).digest('hex')}.log`);
  const isExpired = (file: { mtimeMs: number }) => file.mtimeMs + keepMs < Date.now();
  const watchers = new Watchers();

  async function sweep() {
    for (const name of await fs.readdir(folder)) {
      if (!/^[0-9a-f]{64}\.log$/.test(name)) continue;
      const file = await fs.stat(join(folder, name)).catch(ignoreMissing);
      if (file && isExpired(file)) await fs.rm(join(folder, name), { force: true });
    }
  }

  async function createFolder() {
    await fs.mkdir(folder, { recursive: true, mode: 0o700 });
    // Conversations must not end up in the app's repository.
    await fs.writeFile(join(folder, '.gitignore'), '*\n');
  }

  let nextSweep = 0;
  return {
    async append(id, records) {
      const bytes = Buffer.from(records.map((record) => `${SEPARATOR}${record}\n`).join(''));
      const open = () => fs.open(pathOf(id), 'a', 0o600);
      const file = await open().catch(() => createFolder().then(open));
      try {
        // One write, which the system does not interleave with another process's. appendFile makes several.
        const { bytesWritten } = await file.write(bytes);
        if (bytesWritten < bytes.length) throw new Error(`The disk that holds ${folder} is full.`);
        if (flush) await file.datasync();
      } finally {
        await file.close();
      }
      watchers.notify(id);
      if (Date.now() < nextSweep) return;
      nextSweep = Date.now() + Math.min(keepMs, SWEEP_EVERY_MS);
      sweep().catch((error) => console.error(`Runglass cannot remove expired logs from ${folder}.`, error));
    },

    async read(id, cursor) {
      const file = await fs.open(pathOf(id)).catch(ignoreMissing);
      try {
        const stats = await file?.stat();
        if (!file || !stats || isExpired(stats) || stats.size <= cursor) return { records: [], cursor };
        const { buffer } = await file.read({ buffer: Buffer.alloc(stats.size - cursor), position: cursor });
        const end = buffer.lastIndexOf('\n') + 1;
        const whole = buffer
          .toString('utf8', 0, end)
          .split(SEPARATOR)
          .filter((record) => record.includes('\n'));
        return { records: whole.map((record) => record.slice(0, record.indexOf('\n'))), cursor: cursor + end };
      } finally {
        await file?.close();
      }
    },

    watch: watchers.watch,
  };
}
