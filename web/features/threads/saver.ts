// Saves one thread to the store as a series of entries, and loads the entries that other tabs or servers have saved.
import type { BeforeEffect } from '../../session/effects.ts';
import { messageOf } from '../../session/errors.ts';
import type { Entry, Problem, ThreadInfo, ThreadStore } from './types.ts';

const STREAMING_SAVE_MS = 200;
const RETRY_MS = 1000;
/** How long an ordinary request waits for the store, and how long a write may take before it is reported. */
const REQUEST_PATIENCE_MS = 1000;
const WRITE_PATIENCE_MS = 5000;
/** An entry is one string, and V8 has none that is much longer. A larger thread stays in several entries. */
const ENTRY_LENGTH_MAX = 500_000_000;

export interface SaverSource {
  streamingSaveMs?: number;
  /** By what share the thread may grow before it is written whole again. */
  growthMax?: number;
  /** Absent while there is nothing for this tab to write: the thread is empty, or another tab leads it. */
  info(): ThreadInfo | undefined;
  isWorking(): boolean;
  /** Throws if the entry cannot be used. */
  load(text: string): void;
  save(whole: boolean): string | undefined;
  saved(info: ThreadInfo): void;
  /** Called with no argument once the problem is over. */
  report(problem?: Omit<Problem, 'threadId'>): void;
}

export interface Saver {
  /** Loads the entries that are new to this tab. */
  catchUp(): Promise<void>;
  /** The thread may have changed. */
  changed(soon: boolean): void;
  /** Says whether all is saved. */
  flush(): Promise<boolean>;
  isSaved(): boolean;
  beforeEffect: BeforeEffect;
  close(): void;
}

export function createSaver(id: string, store: Pick<ThreadStore, 'read' | 'write'>, source: SaverSource): Saver {
  let revision = 0;
  let wholeSize = 0;
  let addedSize = 0;
  let dirty = false;
  let closed = false;
  /** The core gives each change once, so an entry is kept until the store has it. */
  let unwritten: Entry | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let queue: Promise<unknown> = Promise.resolve();
  const waitingForSave: (() => void)[] = [];

  function inTurn<Value>(task: () => Promise<Value>): Promise<Value> {
    const done = queue.then(task);
    queue = done.catch(() => {});
    return done;
  }

  function count(entry: Entry): void {
    revision = entry.revision;
    if (entry.whole) [wholeSize, addedSize] = [entry.text.length, 0];
    else addedSize += entry.text.length;
  }

  function nextEntry(): Entry | undefined {
    dirty = false;
    const news = source.save(revision === 0);
    if (!news) return;
    // One whole entry can replace all earlier ones, which drops the raw stream of finished runs. It is written only
    // once the thread has grown by a share, so the rewriting costs a fixed share of all that is written.
    const added = addedSize + news.length;
    const hasGrown = added > wholeSize * (source.growthMax ?? 1 / 2);
    const anew = revision > 0 && hasGrown && wholeSize + added < ENTRY_LENGTH_MAX && !source.isWorking();
    return { revision: revision + 1, text: (anew && source.save(true)) || news, whole: anew || revision === 0 };
  }

  async function write(info: ThreadInfo): Promise<void> {
    if (!unwritten) return;
    const slow = setTimeout(source.report, WRITE_PATIENCE_MS, { code: 'not_saved', message: 'The store is silent.' });
    try {
      if (!(await store.write(info, unwritten))) throw new DOMException('It was changed elsewhere.', 'ConstraintError');
    } finally {
      clearTimeout(slow);
    }
    count(unwritten);
    unwritten = undefined;
    source.saved(info);
  }

  function saveAfter(delay: number): void {
    if (!closed) timer ??= setTimeout(flush, delay);
  }

  async function save(): Promise<boolean> {
    clearTimeout(timer);
    timer = undefined;
    const info = source.info();
    if (!info || closed) return true;
    const waiting = waitingForSave.length;
    try {
      await write(info);
      if (dirty) unwritten = nextEntry();
      await write(source.info() ?? info);
    } catch (error) {
      const { name } = Object(error);
      const code = name === 'QuotaExceededError' ? 'full' : name === 'ConstraintError' ? 'conflict' : 'not_saved';
      source.report({ code, message: messageOf(error) });
      // If the very first entry failed, it is made afresh next time. Tools may run meanwhile, and an entry from before
      // that would let a reload run them again.
      if (revision === 0) [unwritten, dirty] = [undefined, true];
      if (code !== 'conflict') saveAfter(RETRY_MS);
      return false;
    }
    source.report();
    for (const resolve of waitingForSave.splice(0, waiting)) resolve();
    return true;
  }

  const flush = () => inTurn(save);

  return {
    flush,
    isSaved: () => !source.info() || (!dirty && !unwritten),
    catchUp: () =>
      inTurn(async () => {
        for (const entry of await store.read(id, revision)) {
          source.load(entry.text);
          count(entry);
        }
      }),
    changed(soon) {
      dirty = true;
      if (soon) void flush();
      else saveAfter(source.streamingSaveMs ?? STREAMING_SAVE_MS);
    },
    beforeEffect: (effect, signal) =>
      new Promise<void>((resolve, reject) => {
        signal.addEventListener('abort', () => reject(signal.reason));
        const patience = effect.once ? undefined : setTimeout(resolve, REQUEST_PATIENCE_MS);
        if (effect.once) waitingForSave.push(resolve);
        void flush().then(() => {
          clearTimeout(patience);
          // With nothing in the store, no reload can bring an older state back.
          if (!effect.once || revision === 0) resolve();
        });
      }),
    close() {
      closed = true;
      clearTimeout(timer);
    },
  };
}
