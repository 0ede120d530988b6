// What the server kit expects of a store, as checks that any test runner can call.
import { randomId } from '../../server/http.ts';
import type { Logs, Store } from '../../server/store.ts';
import type { ThreadChange, ThreadHead, ThreadTable } from '../../server/threads/table.ts';
import { sleep } from '../../server/waiting.ts';

export interface StoreCheck {
  name: string;
  /**
   * Rejects if the store fails the check. `other` is the same store as a second server would open it. A check uses ids
   * of its own, so the store need not be empty.
   */
  run(store: Store, other?: Store): Promise<void>;
}

const PATIENCE_MS = 30_000;
const ODD_TEXT = `"'\\\0\n\ud800 /../:%*é😀`;

const sorted = (_: string, value: unknown) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

function expectSame(what: string, actual: unknown, expected: unknown): void {
  const [got, wanted] = [actual, expected].map((value) => JSON.stringify(value, sorted));
  if (got !== wanted) throw new Error(`${what}: expected ${wanted?.slice(0, 500)}, but got ${got?.slice(0, 500)}.`);
}

async function expectSoon(what: string, holds: () => unknown): Promise<void> {
  for (const deadline = Date.now() + PATIENCE_MS; !(await holds()); await sleep(10)) {
    if (Date.now() > deadline) throw new Error(`${what}: it never happened.`);
  }
}

const onLogs = (
  name: string,
  check: (logs: Logs, other: Logs, id: string) => Promise<void>,
  keepMs = 60_000,
): StoreCheck => ({
  name,
  run(store, other) {
    const logs = store.open('contract', { keepMs });
    return check(logs, other?.open('contract', { keepMs }) ?? logs, randomId());
  },
});

const onThreads = (
  name: string,
  check: (table: ThreadTable, other: ThreadTable, owner: string) => Promise<void>,
): StoreCheck => ({
  name,
  async run({ threads }, other) {
    if (!threads) throw new Error('The store has no `threads`.');
    await check(threads, other?.threads ?? threads, randomId());
  },
});

interface Particulars extends Partial<Pick<ThreadChange, 'leader' | 'passages'>> {
  title?: string;
  updatedAt?: number;
  whole?: boolean;
  text?: string;
}

function change(id: string, revision: number, particulars: Particulars = {}): ThreadChange {
  const {
    title = 'Title',
    updatedAt = 1,
    whole = revision === 1,
    text = `{}\t${revision}`,
    leader,
    passages = [],
  } = particulars;
  return {
    row: { id, title, updatedAt, status: 'done', working: false },
    leader,
    entry: { revision, whole, text },
    passages,
  };
}

const recordsOf = async (logs: Logs, id: string) => (await logs.read(id, 0)).records;
const idsOf = (rows: { id: string }[]) => rows.map(({ id }) => id);

export const storeContract = (): StoreCheck[] => [
  onLogs('a log gives its records in order, from any cursor, under any id', async (logs, other, name) => {
    const id = JSON.stringify(name + ODD_TEXT.repeat(100));
    const records = ['1', JSON.stringify(ODD_TEXT), 'null'];
    await logs.append(id, records);
    const first = await other.read(id, 0);
    expectSame('The first page', first.records, records);
    await other.append(id, ['4']);
    expectSame('The next page', (await logs.read(id, first.cursor)).records, ['4']);
    expectSame('Another log', await recordsOf(logs, name), []);
  }),

  onLogs('appends at the same moment are each whole, and in one order for every reader', async (logs, other, id) => {
    const numbers = Array.from({ length: 30 }, (_, index) => String(index));
    const appending = Promise.all(
      numbers.map((number, index) => (index % 2 ? logs : other).append(id, [number, number])),
    );
    const followed: string[] = [];
    let cursor = 0;
    await expectSoon('Reading every record', async () => {
      const page = await other.read(id, cursor);
      cursor = page.cursor;
      return followed.push(...page.records) >= 2 * numbers.length;
    });
    await appending;
    expectSame('What a reader followed', followed, await recordsOf(logs, id));
    expectSame(
      'The pairs',
      followed,
      [...new Set(followed)].flatMap((number) => [number, number]),
    );
  }),

  onLogs(
    'a log expires',
    async (logs, other, id) => {
      await logs.append(id, ['1']);
      await expectSoon('Its expiry', async () => (await recordsOf(other, id)).length === 0);
    },
    100,
  ),

  onLogs('a watcher hears of an append', async (logs, _other, id) => {
    let heard = false;
    const stop = await logs.watch(id, () => {
      heard = true;
    });
    await logs.append(id, ['1']);
    await expectSoon('The notice', () => heard).finally(stop);
  }),

  onLogs('a deleted log begins anew', async (logs, other, id) => {
    await logs.append(id, ['1']);
    await other.delete?.(id);
    await logs.append(id, ['2']);
    expectSame('Its records', await recordsOf(logs, id), ['2']);
  }),

  onThreads(
    'a thread gives its head and its entries, and a whole one replaces the rest',
    async (table, other, name) => {
      const [owner, id] = [name + ODD_TEXT, ODD_TEXT];
      const second = change(id, 2, { title: 'Ignored', leader: 'lease', updatedAt: 1.8e12 });
      await table.write(owner, change(id, 1, { title: ODD_TEXT, passages: [[1, ODD_TEXT]] }));
      await table.write(owner, second);
      const head = { ...second.row, title: ODD_TEXT, revision: 2, leader: 'lease' };
      expectSame('After revision 1', await other.read(owner, id, 1), { head, entries: [second.entry] });
      expectSame('After every revision', await other.read(owner, id, Number.MAX_SAFE_INTEGER), { head, entries: [] });
      const whole = change(id, 3, { whole: true, text: `{}\t${JSON.stringify(ODD_TEXT.repeat(50_000))}` });
      await other.write(owner, whole);
      const last = { head: { ...whole.row, title: ODD_TEXT, revision: 3 }, entries: [whole.entry] };
      expectSame('After a whole entry', await table.read(owner, id, 0), last);
    },
  ),

  onThreads(
    'of the writes of one revision only one counts, and a stale one changes nothing',
    async (table, other, owner) => {
      expectSame('A first write that is not revision 1', await table.write(owner, change('t', 2)), false);
      for (const revision of [1, 2, 3]) {
        const rivals = ['a', 'b', 'c', 'd'].map((leader) => change('t', revision, { leader, text: leader }));
        const won = await Promise.all(rivals.map((rival, index) => (index % 2 ? table : other).write(owner, rival)));
        const { head, entries = [] } = (await table.read(owner, 't', revision - 1)) ?? {};
        const winners = rivals.filter((_, index) => won[index]);
        expectSame(
          'The winners',
          winners.map(({ entry }) => entry),
          entries,
        );
        expectSame(
          'The leader',
          winners.map(({ leader }) => leader),
          [head?.leader],
        );
      }
      const before = await table.read(owner, 't', 0);
      const stale = change('t', 3, { whole: true, updatedAt: 9, passages: [[1, 'stale']] });
      expectSame('A stale write', await other.write(owner, stale), false);
      expectSame('The thread after it', await table.read(owner, 't', 0), before);
      expectSame('A search for its words', await table.search(owner, ['stale'], 9), []);
    },
  ),

  onThreads('the list has the latest first, in pages with no gap or repeat', async (table, other, owner) => {
    const ids = ['a', 'B', 'c', 'é', '"', '10', '9'];
    for (const [index, id] of ids.entries()) await table.write(owner, change(id, 1, { updatedAt: index % 2 }));
    await table.write(owner, change('a', 2, { updatedAt: 5 }));
    const whole = await other.list(owner, 99);
    expectSame(
      'The dates',
      whole.map(({ updatedAt }) => updatedAt),
      [5, 1, 1, 1, 0, 0, 0],
    );
    expectSame('The first row', whole[0], change('a', 2, { updatedAt: 5 }).row);
    for (const [index, row] of whole.entries()) {
      expectSame('A page', await other.list(owner, 2, row), whole.slice(index + 1, index + 3));
    }
  }),

  onThreads('a search wants every word, in the title or the latest passages', async (table, other, owner) => {
    const long = Array.from({ length: 9000 }, (_, index) => `w${index}x`).join(' ');
    await table.write(
      owner,
      change('a', 1, {
        title: 'Tides',
        passages: [
          [1, 'Neap, ÉBB'],
          [2, long],
        ],
      }),
    );
    await table.write(owner, change('b', 1, { updatedAt: 2, passages: [[1, 'neap']] }));
    const found = async (...words: string[]) => idsOf(await other.search(owner, words, 9));
    expectSame('One word', await found('neap'), ['b', 'a']);
    expectSame('With a limit', idsOf(await other.search(owner, ['neap'], 1)), ['b']);
    expectSame('Words from the title and two passages', await found('tid', 'ebb', 'w8999x'), ['a']);
    expectSame('The end of a word', await found('eap'), []);
    await table.write(owner, change('a', 2, { passages: [[2, 'short']] }));
    await table.rename(owner, 'a', 'Moon');
    expectSame(
      'Old and new words',
      [await found('w8999x'), await found('tides'), await found('moon', 'short')],
      [[], [], ['a']],
    );
  }),

  onThreads('a rename can depend on the title, and makes no thread', async (table, other, owner) => {
    await table.write(owner, change('t', 1));
    const renames = [await other.rename(owner, 't', 'No', ''), await other.rename(owner, 't', 'Yes', 'Title')];
    expectSame('The renames', [...renames, await table.rename(owner, 'none', 'No')], [false, true, false]);
    await table.write(owner, change('t', 2));
    expectSame(
      'The titles',
      (await table.list(owner, 9)).map(({ title }) => title),
      ['Yes'],
    );
  }),

  onThreads('a deleted thread is gone for good, even under a write', async (table, other, owner) => {
    await table.write(owner, change('t', 1, { passages: [[1, 'secret']] }));
    await Promise.all([table.write(owner, change('t', 2)), other.delete(owner, 't'), other.delete(owner, 'unborn')]);
    for (const id of ['t', 'unborn']) {
      for (const revision of [1, 2, 3]) expectSame('A write', await table.write(owner, change(id, revision)), false);
      expectSame('A rename', await table.rename(owner, id, 'Back'), false);
      const { head, entries } = (await table.read(owner, id, 0)) ?? {};
      expectSame('What remains', [head?.deleted, head?.title, entries], [true, '', []]);
    }
    expectSame(
      'The list and a search',
      [await table.list(owner, 9), await table.search(owner, ['secret'], 9)],
      [[], []],
    );
  }),

  onThreads(
    "a watcher hears of each change to its owner's threads, and owners share nothing",
    async (table, other, owner) => {
      const stranger = `${owner}2`;
      const heard: ThreadHead[] = [];
      const stop = await other.watch(owner, (head) => heard.push(head));
      try {
        await table.write(stranger, change('theirs', 1, { passages: [[1, 'secret']] }));
        await table.write(owner, change('t', 1));
        await expectSoon('News of a write', () => heard.at(-1)?.revision === 1);
        await table.rename(owner, 't', 'New');
        await expectSoon('News of a rename', () => heard.at(-1)?.title === 'New');
        await table.delete(owner, 't');
        await expectSoon('News of a deletion', () => heard.at(-1)?.deleted);
      } finally {
        stop();
      }
      expectSame('The threads that it heard of', [...new Set(idsOf(heard))], ['t']);
      expectSame("Another's thread", await table.read(owner, 'theirs', 0), undefined);
      expectSame("Another's words", [await table.list(owner, 9), await table.search(owner, ['secret'], 9)], [[], []]);
      await table.delete(owner, 'theirs');
      expectSame("The other's list", idsOf(await table.list(stranger, 9)), ['theirs']);
    },
  ),
];
