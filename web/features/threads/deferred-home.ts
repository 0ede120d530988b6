// The home of threads on a server, whose code is loaded only by a page that has one.
import { messageOf } from '../../session/errors.ts';
import { openReducer } from '../../session/reducer.ts';
import { userActions } from '../../session/session.ts';
import type { UserAction } from '../../session/types.ts';
import { type Home, type HomeHost, WHOLE_LIST } from './home.ts';
import type { StoredSession } from './stored-session.ts';
import { asTitle } from './title.ts';

const LOAD_AGAIN_MS = 2000;

/** Stands for a session that is opened before that code has come. It is empty until then, and its actions wait. */
function deferredSession(id: string, host: HomeHost, opening: Promise<StoredSession>): StoredSession {
  const [blank] = openReducer({ threadId: id });
  let real: StoredSession | undefined;
  const ready = opening.then((opened) => {
    real = opened;
    blank.dispose();
    return opened;
  });
  const use = <Result>(task: (stored: StoredSession) => Result) => (real ? task(real) : ready.then(task));

  async function route(action: UserAction): Promise<void> {
    if (!real && action.type === 'send' && !host.infos.has(id)) {
      host.infos.set(id, { id, title: asTitle(String(action.text)), updatedAt: Date.now() });
    }
    await use(({ session }) => session.dispatch(action));
  }

  return {
    session: {
      // The real session adds the page's context.
      ...userActions(route, {}),
      getSnapshot: () => (real?.session ?? blank).getSnapshot(),
      getTransitions: () => [],
      getTimings: () => real?.session.getTimings(),
      subscribe(listener) {
        const subscribed = ready.then(({ session }) => session.subscribe(listener));
        return () => void subscribed.then((stop) => stop());
      },
      dispose: () => void use(({ session }) => session.dispose()),
    },
    loaded: ready.then(({ loaded }) => loaded),
    copy: () => real?.copy() ?? '',
    isAtRest: () => real?.isAtRest() ?? false,
    hasFailed: () => real?.hasFailed() ?? false,
    memory: () => real?.memory() ?? 0,
    flush: async () => use((stored) => stored.flush()),
    close: (stop) => void use((stored) => stored.close(stop)),
  };
}

export function deferredServerHome(url: string, host: HomeHost): Home {
  let real: Required<Omit<Home, 'name'>> | undefined;
  let isClosed = false;

  async function load(): Promise<NonNullable<typeof real>> {
    for (;;) {
      const module = await import('./remote/server-home.ts').catch((error) =>
        host.report(WHOLE_LIST, { code: 'offline', message: messageOf(error) }),
      );
      if (module) {
        host.report(WHOLE_LIST);
        real = module.serverHome(url, host);
        return real;
      }
      await new Promise((resolve) => isClosed || setTimeout(resolve, LOAD_AGAIN_MS));
    }
  }

  const ready = load();
  return {
    name: `server ${url}`,
    open: (id, isNew) =>
      real?.open(id, isNew) ??
      deferredSession(
        id,
        host,
        ready.then((home) => home.open(id, isNew)),
      ),
    readList: async () => (await ready).readList(),
    hasMore: () => real?.hasMore() ?? false,
    refusesImports: () => real?.refusesImports() ?? false,
    loadMore: async () => (await ready).loadMore(),
    search: async (words) => (await ready).search(words),
    rename: async (id, title) => (await ready).rename(id, title),
    delete: async (id) => (await ready).delete(id),
    copy: async (id) => (await ready).copy(id),
    import: async (file) => (await ready).import(file),
    close() {
      isClosed = true;
      void ready.then((home) => home.close());
    },
  };
}
