// Threads that a server leads. The page posts its user's actions, and shows what the server stores.
import { randomId } from '../../../session/reducer.ts';
import { type Home, type HomeHost, WHOLE_LIST } from '../home.ts';
import type { FollowEvent, ListPage, ThreadRow } from './contract.ts';
import { followStream } from './follow-stream.ts';
import { type FollowedSession, followSession } from './followed-session.ts';
import { createLink, type Trouble } from './link.ts';
import type { Server } from './own-actions.ts';
import { shelfOf, unsentThreads } from './unsent.ts';

export function serverHome(url: string, host: HomeHost): Required<Omit<Home, 'name'>> {
  const { infos, publish } = host;
  const closing = new AbortController();
  const link = createLink(url, host.optionsFor(WHOLE_LIST), closing.signal);
  const followed = new Map<string, FollowedSession>();
  /** By thread, or for the stream, what keeps it from the server. */
  const troubles = new Map<string, Trouble>();
  /** The last row of the pages that have loaded, if there are more. */
  let lastRow: ThreadRow | undefined;
  let isAsleep = false;
  let refusesImports = false;
  let listed = () => {};
  const firstList = new Promise<void>((resolve) => {
    listed = resolve;
  });

  const server: Server = {
    url,
    link,
    device: randomId(),
    beatMs: 1000,
    troubled(id, trouble) {
      if (trouble) troubles.set(id, trouble);
      else if (!troubles.delete(id)) return;
      host.report(WHOLE_LIST, [...troubles.values()].at(-1));
    },
    wanted: () => isAsleep && renew(),
  };

  function takePage({ rows, hasMore }: ListPage): void {
    for (const row of rows) infos.set(row.id, row);
    lastRow = hasMore ? rows.at(-1) : undefined;
  }

  /** The first page comes anew with each stream, as the list may have changed between two. */
  function takeFirstPage(page: ListPage): void {
    const since = page.hasMore ? (page.rows.at(-1) as ThreadRow).updatedAt : -Infinity;
    const loaded = lastRow;
    const wasWhole = infos.size > 0 && !loaded;
    // If the new page reaches back to a row that was known, no thread can lie unseen between it and the older ones.
    const joinsUp = infos.get(page.rows.at(-1)?.id ?? '')?.updatedAt === since;
    for (const { id, updatedAt } of infos.values()) if (updatedAt > since && !followed.has(id)) infos.delete(id);
    takePage(page);
    if (page.hasMore && joinsUp && (wasWhole || (loaded && loaded.updatedAt <= since))) lastRow = loaded;
  }

  function hear(sessions: FollowedSession[], event: FollowEvent, entry: string): void {
    if (Array.isArray(event)) sessions[event[0]]?.take(event[1], event[2], entry);
    else if (event.type === 'hello') {
      link.account ??= event.account;
      server.beatMs = event.beatMs;
      refusesImports = event.refusesImports === true;
      takeFirstPage(event);
      for (const unsent of unsentThreads(url, event.account))
        if (!infos.has(unsent.id)) infos.set(unsent.id, { ...unsent, updatedAt: Date.now() });
      if (troubles.has(WHOLE_LIST)) link.hurry();
      server.troubled(WHOLE_LIST);
      publish();
      listed();
    } else if (event.type === 'row') {
      infos.set(event.row.id, event.row);
      publish();
    } else if (event.type === 'deleted') {
      shelfOf(url, event.id).write([]);
      host.forget(event.id);
    } else if (event.type !== 'bye') sessions.find(({ id }) => id === event.id)?.hearServer(event.type);
  }

  // Over HTTP/1.1, six tabs that each held a stream would leave the site no connection.
  const canSleep = () =>
    link.account !== undefined && globalThis.document?.hidden && [...followed.values()].every((each) => each.isQuiet());

  const renew = followStream(
    link,
    {
      begin() {
        isAsleep = Boolean(canSleep());
        if (isAsleep) return;
        const sessions = [...followed.values()];
        return {
          threads: sessions.map(({ id, revision }) => ({ id, after: revision() })),
          hear: (event, entry) => hear(sessions, event, entry),
        };
      },
      lost(trouble) {
        server.troubled(WHOLE_LIST, trouble);
        for (const session of followed.values()) session.hearServer(trouble.code);
        listed();
      },
    },
    closing.signal,
  );
  const onVisibility = () => (isAsleep || canSleep()) && renew();
  globalThis.document?.addEventListener('visibilitychange', onVisibility, { signal: closing.signal });

  /** What was just sent comes first, so that a new thread exists by then. */
  async function askAbout<Answer>(threadId: string, body: object): Promise<Answer> {
    await followed.get(threadId)?.flush();
    return link.ask({ ...body, threadId });
  }

  return {
    open(id, isNew) {
      const session = followSession(id, server, host, isNew, () => followed.get(id) === session && followed.delete(id));
      followed.set(id, session);
      renew();
      return session;
    },
    readList: () => firstList,
    hasMore: () => lastRow !== undefined,
    refusesImports: () => refusesImports,
    async loadMore() {
      const from = lastRow;
      const page = from && (await link.ask<ListPage>({ op: 'list', threadId: from.id, updatedAt: from.updatedAt }));
      if (!page || lastRow !== from) return;
      // A row that the stream has brought meanwhile is the newer one.
      const newer = ({ id, updatedAt }: ThreadRow) => (infos.get(id)?.updatedAt ?? -1) > updatedAt;
      const kept = page.rows.filter(newer).map(({ id }) => infos.get(id) as ThreadRow);
      takePage(page);
      for (const row of kept) infos.set(row.id, row);
      publish();
    },
    search: async (words) => (await link.ask<ListPage>({ op: 'search', words })).rows,
    rename: (id, title) => askAbout(id, { op: 'rename', title }),
    delete: (threadId) => link.ask({ op: 'delete', threadId }),
    copy: async (id) => (await askAbout<{ entry: string }>(id, { op: 'export' })).entry,
    import: async (file) => link.ask({ op: 'import', file: await new Response(file).text() }),
    close() {
      closing.abort();
      listed();
    },
  };
}
