// What the agent remembers. The user's changes show at once, and go to the server one at a time.
import { createBackend } from '../../session/backend.ts';
import type { SessionOptions } from '../../session/options.ts';
import { trustCore } from '../trust/bindings.ts';
import { type Observable, observable } from '../trust/observable.ts';

export interface MemoryItem {
  readonly id: string;
  readonly text: string;
  /** How the agent came to know it. */
  readonly origin?: string;
  /** The server has yet to confirm this text. */
  readonly pending?: boolean;
}

export type MemoryRequest =
  { action: 'list' } | { action: 'edit'; id: string; text: string } | { action: 'delete'; id: string };

/** A reply with an `error` is a refusal, and its message is shown. */
export interface MemoryReply {
  memories?: MemoryItem[];
  error?: { message: string };
}

export interface MemoryOptions extends Pick<SessionOptions, 'fetch' | 'headers'> {
  /** A URL gets each request as a POST. */
  backend: string | ((request: MemoryRequest) => MemoryReply | Promise<MemoryReply>);
}

export interface MemorySnapshot {
  /** Undefined until the list has loaded. */
  readonly memories?: readonly MemoryItem[];
  /** The last request that failed, until the user's next change. */
  readonly problem?: MemoryRequest & { readonly message: string; readonly unconfirmed: boolean };
}

/** No promise rejects. Each says whether the server accepted. */
export interface Memory extends Observable<MemorySnapshot> {
  load(): Promise<boolean>;
  edit(id: string, text: string): Promise<boolean>;
  delete(id: string): Promise<boolean>;
}

export function createMemory(options: MemoryOptions): Memory {
  if (!options.backend) throw new TypeError('Runglass: createMemory() needs a `backend`.');
  const [store, publish] = observable<MemorySnapshot>({});
  const { ask } = createBackend(options);
  let state = '{}';
  let isLoaded = false;
  let last: Promise<unknown> = Promise.resolve();

  function dispatch(action: object, problem: MemorySnapshot['problem']): void {
    state = trustCore().reduceMemory(state, JSON.stringify(action));
    publish({ memories: isLoaded ? JSON.parse(state).shown : undefined, problem });
  }

  async function perform(request: MemoryRequest): Promise<boolean> {
    let unconfirmed = false;
    const reply: MemoryReply = Object(
      await ask(options.backend, request).catch((error) => {
        unconfirmed = request.action !== 'list';
        // With a URL a TypeError is the browser's "Failed to fetch", which is not for the user.
        const isUnreached = error instanceof TypeError && typeof options.backend === 'string';
        return { error: (!isUnreached && error) || {} };
      }),
    );
    const isList = request.action === 'list';
    const accepted = !reply.error && (!isList || Array.isArray(reply.memories));
    const before = store.getSnapshot().problem;
    const problem = accepted ? before : { ...request, message: String(reply.error?.message ?? ''), unconfirmed };
    if (!isList) {
      dispatch({ type: 'settled', accepted }, problem);
      // With no answer, the change may have been made all the same.
      if (unconfirmed) void enqueue({ action: 'list' });
    } else if (accepted) {
      isLoaded = true;
      dispatch({ type: 'loaded', memories: reply.memories }, before?.action === 'list' ? undefined : before);
    } else dispatch({}, before ?? problem);
    return accepted;
  }

  function enqueue(request: MemoryRequest): Promise<boolean> {
    if (request.action !== 'list') dispatch({ ...request, type: 'change' }, undefined);
    const done = last.then(() => perform(request));
    last = done;
    return done;
  }

  return {
    ...store,
    load: () => enqueue({ action: 'list' }),
    edit: (id, text) => enqueue({ action: 'edit', id, text: String(text) }),
    delete: (id) => enqueue({ action: 'delete', id }),
  };
}
