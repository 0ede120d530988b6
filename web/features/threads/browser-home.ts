// Threads in a store that the page writes, and shares with its other tabs.
import { messageOf } from '../../session/errors.ts';
import { fromFile } from './files.ts';
import { type Home, type HomeHost, WHOLE_LIST } from './home.ts';
import { openStoredSession } from './stored-session.ts';
import { joinTabs, type Notice } from './tabs.ts';
import type { ThreadInfo, ThreadStore } from './types.ts';
import { matches, Passages, queryOf } from './words.ts';

export function browserHome(store: ThreadStore, host: HomeHost): Home {
  const { infos, report, used } = host;
  const tabs = joinTabs(store.name, hear);

  async function readList(): Promise<void> {
    try {
      for (const info of await store.list()) infos.set(info.id, info);
      report(WHOLE_LIST);
    } catch (error) {
      report(WHOLE_LIST, { code: 'unlisted', message: messageOf(error) });
    }
    host.publish();
  }

  function hear(notice: Notice): void {
    const known = infos.get(notice.id);
    const isNews =
      notice.type === 'saved' && (notice.updatedAt !== known?.updatedAt || notice.waiting !== known.waiting);
    if (isNews || notice.type === 'renamed') void readList();
    if (notice.type === 'deleted') host.forget(notice.id);
    host.awake(notice.id)?.hear?.(notice);
  }

  function saved(id: string, waiting: ThreadInfo['waiting']): void {
    const info = infos.get(id);
    if (info && info.waiting !== waiting) infos.set(id, { ...info, waiting });
  }

  async function textsOf({ id, title }: ThreadInfo): Promise<string[]> {
    await host.awake(id)?.flush();
    const entries = await store.read(id, 0);
    const passages = new Passages();
    try {
      for (const { text } of entries) passages.take(text);
    } catch {
      // A damaged thread is still found by what could be read of it, and does not fail the search.
    }
    return [title, ...passages.values()];
  }

  return {
    name: store.name,
    open: (id, isNew) =>
      openStoredSession(
        id,
        host.optionsFor(id),
        { store, tabs, report, used, saved, info: (id) => infos.get(id) },
        isNew,
      ),
    readList,
    async search(words) {
      const query = queryOf(words);
      const found: ThreadInfo[] = [];
      for (const info of query.length > 0 ? [...infos.values()] : []) {
        if (matches(query, await textsOf(info))) found.push(info);
      }
      return found.sort((a, b) => b.updatedAt - a.updatedAt);
    },
    async rename(id, title) {
      await store.rename(id, title);
      tabs.tell({ type: 'renamed', id });
    },
    async delete(id) {
      await store.delete(id);
      tabs.tell({ type: 'deleted', id });
    },
    async import(file) {
      const [info, entry] = await fromFile(file, host.optionsFor);
      if (infos.has(info.id) || !(await store.write(info, entry))) throw new Error('That thread is already here.');
      tabs.tell({ type: 'saved', id: info.id, updatedAt: info.updatedAt });
      return info;
    },
    close: tabs.close,
  };
}
