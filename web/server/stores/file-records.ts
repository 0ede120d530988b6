// A file as a JSON text sequence (RFC 7464): a record that a crash cut short lacks its line feed, and the next one still
// starts at its own separator. Node's modules are not imported, so that the kit bundles for hosts that lack them.

const SEPARATOR = '\x1e';

export function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

export const hashOf = (id: string): string =>
  process.getBuiltinModule('node:crypto').createHash('sha256').update(id).digest('hex');

export async function createFolder(folder: string): Promise<void> {
  const fs = process.getBuiltinModule('node:fs/promises');
  // Conversations must not end up in the app's repository.
  const ignore = process.getBuiltinModule('node:path').join(folder, '.gitignore');
  if (statOf(ignore)) return;
  await fs.mkdir(folder, { recursive: true, mode: 0o700 });
  await fs.writeFile(ignore, '*\n');
}

// Whatever only reaches the system's cache is done at once. Each such call costs a few microseconds, and handing it to
// Node's thread pool costs ten times that. Waiting for the disk is left to the pool.

export const statOf = (path: string) => process.getBuiltinModule('node:fs').statSync(path, { throwIfNoEntry: false });

/** Nothing if the file has gone. */
export function bytesAt(path: string, start: number, end: number): Buffer | undefined {
  const fs = process.getBuiltinModule('node:fs');
  let file: number;
  try {
    file = fs.openSync(path, 'r');
  } catch (error) {
    return ignoreMissing(error as NodeJS.ErrnoException);
  }
  try {
    const bytes = Buffer.alloc(end - start);
    return bytes.subarray(0, fs.readSync(file, bytes, { position: start }));
  } finally {
    fs.closeSync(file);
  }
}

/** Gives the number of bytes that it added. */
export async function appendRecords(path: string, records: string[], flush?: boolean): Promise<number> {
  const fs = process.getBuiltinModule('node:fs');
  const bytes = Buffer.from(records.map((record) => `${SEPARATOR}${record}\n`).join(''));
  const folder = () => process.getBuiltinModule('node:path').dirname(path);
  let file: number;
  try {
    file = fs.openSync(path, 'a', 0o600);
  } catch {
    await createFolder(folder());
    file = fs.openSync(path, 'a', 0o600);
  }
  try {
    // One write, which the system does not interleave with another process's. appendFile makes several.
    if (fs.writeSync(file, bytes) < bytes.length) throw new Error(`The disk that holds ${folder()} is full.`);
    if (flush) await process.getBuiltinModule('node:util').promisify(fs.fdatasync)(file);
  } finally {
    fs.closeSync(file);
  }
  return bytes.length;
}

export const recordsIn = (text: string): string[] =>
  text
    .split(SEPARATOR)
    .filter((record) => record.includes('\n'))
    .map((record) => record.slice(0, record.indexOf('\n')));
