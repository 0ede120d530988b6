// The one route by which devices reach threads on the server. docs/thread-format.md has its contract.
import { labelOf } from '../../features/threads/files.ts';
import type { ListPage, PostedAction } from '../../features/threads/remote/contract.ts';
import { asTitle } from '../../features/threads/title.ts';
import { queryOf } from '../../features/threads/words.ts';
import { messageOf } from '../../session/errors.ts';
import type { Protocol } from '../../session/options.ts';
import {
  badRequest,
  HttpError,
  isObject,
  type Json,
  optionalCount,
  optionalId,
  randomId,
  readJson,
  requiredId,
} from '../http.ts';
import type { StoredThread, ThreadToImport } from '../options.ts';
import { copyOf, type Imported, importedChange, messagesIn } from './copies.ts';
import { beatOf } from './device-calls.ts';
import { fileResponse, sha256, ThreadFiles } from './files.ts';
import { followThreads } from './follow.ts';
import type { Kit, ThreadsHost } from './host.ts';
import { Leaders, protocolFor } from './leaders.ts';
import { Turns } from './pace.ts';
import type { ThreadChange, ThreadRow, ThreadTable } from './table.ts';
import { Usage } from './usage.ts';

const PAGE_ROWS = 50;
const FOLLOWED_MAX = 256;
const TITLE_LENGTH_MAX = 1000;
/** A date cannot be later. */
const TIME_MAX = 8.64e15;

const notFound = () => new HttpError(404, 'not_found', 'There is no thread with that id.');
const alreadyHere = () => new HttpError(409, 'exists', 'That thread is already here.');
const noFile = () => new HttpError(404, 'not_found', 'There is no such file.');

function requiredText(body: Json, field: string, lengthMax = Infinity): string {
  if (typeof body[field] !== 'string') throw badRequest(`"${field}" must be a string.`);
  if (body[field].length > lengthMax) throw badRequest(`"${field}" may have ${lengthMax} characters.`);
  return body[field];
}

function postedAction(body: Json): PostedAction {
  const { action, setup } = body;
  if (!isObject(action)) throw badRequest('"action" must be an object.');
  if (action.type === 'claim' || action.type === 'result') requiredId(action, 'ticket');
  for (const value of [setup, setup?.tools, setup?.body, action.body]) {
    if (value !== undefined && !isObject(value)) throw badRequest('"setup", its "tools" and a "body" must be objects.');
  }
  return {
    ...{ threadId: requiredId(body, 'threadId'), actionId: requiredId(body, 'actionId') },
    ...{ seen: optionalCount(body, 'seen'), device: optionalId(body, 'device') },
    action: action as PostedAction['action'],
    setup,
  };
}

function followedIn({ threads }: Json): [string, number][] {
  if (!Array.isArray(threads) || threads.length > FOLLOWED_MAX) {
    throw badRequest(`"threads" must be a list of at most ${FOLLOWED_MAX}.`);
  }
  return threads.map((thread) => [requiredId(Object(thread), 'id'), optionalCount(thread, 'after') ?? 0]);
}

/** Stands for an owner in a page, which need not learn the id itself. */
const accountOf = async (owner: string) => (await sha256(JSON.stringify(['runglass', owner]))).slice(0, 24);

export class ServerThreads {
  readonly #host: ThreadsHost;
  readonly #leaders: Leaders;

  constructor(kit: Kit, table: ThreadTable) {
    const inboxes = kit.store.open('inboxes', { keepMs: 2 * kit.limits.leaseMs });
    const usage = new Usage(kit.store, kit.limits.ownerBytes);
    const host = { ...kit, table, inboxes, usage, turns: new Turns(), files: new ThreadFiles(kit.store, table) };
    this.#host = host;
    this.#leaders = new Leaders(host, (...created) =>
      host.hooks.waitUntil(this.#entitle(...created).catch(host.hooks.describe)),
    );
  }

  async serve(request: Request, owner: string): Promise<Response> {
    if (request.method === 'GET') {
      const query = Object.fromEntries(new URL(request.url).searchParams);
      return fileResponse(await this.#file(owner, query)) ?? noFile().toResponse();
    }
    const body = await readJson(request, this.#host.limits.runBytes);
    // With cookies, a page cannot see that another user has signed in, and would hand them what the first one typed.
    if (body.account !== undefined && body.account !== (await accountOf(owner))) {
      throw new HttpError(403, 'other_user', 'Another user has signed in.');
    }
    if (body.op !== 'follow') return Response.json((await this.#answer(request, owner, body)) ?? {});
    const hello = async () => ({
      ...{ type: 'hello' as const, account: await accountOf(owner), beatMs: this.#host.logs.tickMs },
      refusesImports: this.#host.options.threads === 'only' || undefined,
      ...(await this.#page(owner)),
    });
    return followThreads(this.#host, { owner, threads: followedIn(body), hello, signal: request.signal });
  }

  /** Whether the id is that of a thread here, even a deleted one. */
  async has(owner: string, id: string): Promise<boolean> {
    return (await this.#host.table.read(owner, id, Number.MAX_SAFE_INTEGER)) !== undefined;
  }

  async read(owner: string, id: string): Promise<StoredThread | undefined> {
    const stored = await this.#stored(owner, id);
    return stored && { id, title: stored.head.title, messages: messagesIn(id, stored.entries) };
  }

  async importMessages(owner: string, thread: ThreadToImport): Promise<string> {
    const { id = randomId(), title, updatedAt, messages, protocol } = thread;
    if (!Array.isArray(messages)) throw new TypeError('`messages` must be an array.');
    return (await this.#import(owner, { id, title, updatedAt, messages }, protocol)).id;
  }

  async delete(owner: string, id: string): Promise<void> {
    await this.#host.table.delete(owner, id);
    this.#leaders.forget(owner, id);
    const { files, usage, erase } = this.#host;
    await Promise.all([files.erase(owner, id), erase(owner, id), usage.free(owner, id)]);
  }

  async #answer(request: Request, owner: string, body: Json): Promise<unknown> {
    const { table, logs } = this.#host;
    const id = () => requiredId(body, 'threadId');
    switch (body.op) {
      case 'act':
        return this.#leaders.act(owner, postedAction(body), request);
      case 'beat':
        return logs.leases.append(beatOf(owner, requiredId(body, 'ticket')), ['1']);
      case 'file':
        return { url: await this.#file(owner, body) };
      case 'list':
        return this.#page(owner, { id: id(), updatedAt: optionalCount(body, 'updatedAt') ?? 0 });
      case 'search': {
        const words = queryOf(requiredText(body, 'words', TITLE_LENGTH_MAX));
        return { rows: words.length > 0 ? await table.search(owner, words, PAGE_ROWS) : [] };
      }
      case 'rename':
        if (await table.rename(owner, id(), requiredText(body, 'title', TITLE_LENGTH_MAX))) return;
        throw notFound();
      case 'delete':
        return this.delete(owner, id());
      case 'export': {
        const stored = await this.#stored(owner, id());
        if (!stored) throw notFound();
        return { entry: copyOf(id(), stored.entries) };
      }
      case 'import':
        return this.#importFile(owner, requiredText(body, 'file'));
      default:
        throw badRequest('"op" names nothing that threads can do.');
    }
  }

  async #file(owner: string, address: Json): Promise<string> {
    const url = await this.#host.files.get(owner, requiredId(address, 'threadId'), requiredId(address, 'file'));
    if (!url) throw noFile();
    return url;
  }

  async #stored(owner: string, id: string) {
    const stored = await this.#host.files.read(owner, id, 0);
    return stored?.head.deleted ? undefined : stored;
  }

  async #page(owner: string, after?: Pick<ThreadRow, 'id' | 'updatedAt'>): Promise<ListPage> {
    const rows = await this.#host.table.list(owner, PAGE_ROWS + 1, after);
    return { rows: rows.slice(0, PAGE_ROWS), hasMore: rows.length > PAGE_ROWS };
  }

  async #importFile(owner: string, file: string): Promise<ThreadRow> {
    if (this.#host.options.threads === 'only') {
      throw new HttpError(403, 'forbidden', 'This server takes no history from a page.');
    }
    const refusal = await this.#host.usage.refusal(owner, file.length);
    if (refusal) throw new HttpError(413, 'storage_full', refusal);
    const { threadId, title, updatedAt, protocol } = labelOf(file);
    const label = { id: threadId ?? randomId(), title, updatedAt } as Imported;
    return this.#import(owner, { ...label, entries: [file] }, protocol as Protocol);
  }

  async #import(owner: string, thread: Imported, protocol?: Protocol): Promise<ThreadRow> {
    const { table } = this.#host;
    const { title, updatedAt = Number.NaN } = thread;
    const { head } = (await table.read(owner, requiredId(thread, 'id'), Number.MAX_SAFE_INTEGER)) ?? {};
    if (head && !head.deleted) throw alreadyHere();
    let change: ThreadChange;
    try {
      change = importedChange(protocolFor(this.#host, protocol), {
        ...thread,
        // A deleted thread's id stays taken, so that nothing late can reach it.
        id: head?.deleted ? randomId() : thread.id,
        title: typeof title === 'string' ? title.slice(0, TITLE_LENGTH_MAX) : undefined,
        updatedAt: updatedAt >= 0 && updatedAt <= TIME_MAX ? Math.floor(updatedAt) : undefined,
      });
    } catch (error) {
      throw badRequest(messageOf(error));
    }
    if (!(await this.#host.files.write(owner, change))) throw alreadyHere();
    await this.#host.usage.note(owner, change.row.id, change.entry.text.length);
    return change.row;
  }

  /** A title that the user has set meanwhile stays. */
  async #entitle(owner: string, threadId: string, first: string, text: string): Promise<void> {
    const { options, table } = this.#host;
    const thread = options.title && (await this.read(owner, threadId));
    const title = thread && (await options.title?.({ owner, threadId, text, messages: thread.messages }));
    if (typeof title === 'string' && title.trim()) await table.rename(owner, threadId, asTitle(title), first);
  }
}
