// A thread's files are stored apart from its entries, each once, and an entry names a file by its hash. The leader's
// core still has the content, as each protocol sends it to the model in its own way.
import { FILE_REFERENCE } from '../../features/threads/remote/contract.ts';
import { itemsOf, membersOf, objectOf } from '../../session/json-text.ts';
import { objectsIn } from '../http.ts';
import type { Logs, Store } from '../store.ts';
import { splitEntry } from './entries.ts';
import type { ThreadChange, ThreadTable } from './table.ts';

/** A smaller one is not worth a request of its own. */
const INLINE_LENGTH_MAX = 1024;
/** Its two runs overlap, so without their bounds a long URL that does not match would hold up the whole process. */
const DATA_URL = /^data:([\w.+/-]{0,255})[\w=.;-]{0,255};base64,/;
const DATA_URLS = /"url":"data:[^"]*"/g;
const REFERENCES = /* @__PURE__ */ new RegExp(`"url":"${FILE_REFERENCE}([0-9a-f]{64})"`, 'g');
/** A browser runs nothing in these. */
const PLAIN_IMAGE = /^image\/(png|jpeg|gif|webp|avif)$/;

const member = (url: string) => `"url":${JSON.stringify(url)}`;

/** Those of file parts, and of the messages in the queue. */
function dataUrlsIn(text: string): Set<string> {
  if (!text.includes('"url":"data:')) return new Set();
  const { nodes, queue } = JSON.parse(splitEntry(text)[1] || '{}');
  const files = [
    ...objectsIn(nodes).flatMap(({ type, fields }) => (type === 'file' ? [fields] : [])),
    ...objectsIn(queue).flatMap(({ action }) => objectsIn(action?.files)),
  ];
  const urls = files.map((file) => file?.url);
  return new Set(urls.filter((url) => typeof url === 'string' && url.length > INLINE_LENGTH_MAX && DATA_URL.test(url)));
}

function changeMember(json: string, name: string, change: (value: string) => string): string {
  return objectOf(membersOf(json).map(([each, value]) => [each, each === name ? change(value) : value]));
}

const changeItems = (json: string, change: (item: string) => string) => `[${itemsOf(json).map(change)}]`;

/** Changes the JSON of those same files and no other. A tool's output may hold the same URL, or look like a reference. */
function changeFiles(text: string, change: (json: string) => string): string {
  const start = text.indexOf('\t') + 1;
  const ofNode = (node: string) => (node.startsWith('{"type":"file"') ? change(node) : node);
  const ofQueued = (queued: string) => changeMember(queued, 'action', (send) => changeMember(send, 'files', change));
  const core = changeMember(text.slice(start), 'nodes', (nodes) => changeItems(nodes, ofNode));
  return text.slice(0, start) + changeMember(core, 'queue', (queue) => changeItems(queue, ofQueued));
}

export async function sha256(text: string): Promise<string> {
  const hash = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text));
  return Array.from(new Uint8Array(hash), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** A file as a download that can never run as a page of the app's origin. Nothing if it is not valid base64. */
export function fileResponse(url: string): Response | undefined {
  const [start = '', type = ''] = DATA_URL.exec(url) ?? [];
  let binary: string;
  try {
    binary = atob(url.slice(start.length));
  } catch {
    return;
  }
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  const headers = {
    'content-type': PLAIN_IMAGE.test(type) ? type : 'application/octet-stream',
    'content-disposition': 'attachment',
    'content-security-policy': "default-src 'none'; sandbox",
    'x-content-type-options': 'nosniff',
    'cross-origin-resource-policy': 'same-origin',
    'cache-control': 'no-store',
  };
  return new Response(bytes, { headers });
}

export class ThreadFiles {
  readonly #table: ThreadTable;
  /** By owner, thread and hash, a file's `data:` URL. */
  readonly #contents: Logs;
  /** By owner and thread, the hashes of its files. */
  readonly #hashes: Logs;

  constructor(store: Store, table: ThreadTable) {
    this.#table = table;
    this.#contents = store.open('files', { keepMs: Infinity, flush: true });
    this.#hashes = store.open('filed', { keepMs: Infinity, flush: true });
  }

  /** Its `data:` URL. */
  async get(owner: string, threadId: string, hash: string): Promise<string | undefined> {
    const [record] = (await this.#contents.read(JSON.stringify([owner, threadId, hash]), 0)).records;
    return record && JSON.parse(record);
  }

  /** As the table's `write`, with the entry's files stored first. */
  async write(owner: string, change: ThreadChange): Promise<boolean> {
    const { id } = change.row;
    const urls = dataUrlsIn(change.entry.text);
    if (urls.size === 0) return this.#table.write(owner, change);
    const references = new Map<string, string>();
    for (const url of urls) {
      const hash = await sha256(url);
      if (!(await this.get(owner, id, hash))) {
        // The hash comes first, so that a deletion finds the file whenever this server dies.
        await this.#hashes.append(JSON.stringify([owner, id]), [JSON.stringify(hash)]);
        await this.#contents.append(JSON.stringify([owner, id, hash]), [JSON.stringify(url)]);
      }
      references.set(member(url), member(FILE_REFERENCE + hash));
    }
    const text = changeFiles(change.entry.text, (json) => json.replace(DATA_URLS, (url) => references.get(url) ?? url));
    if (await this.#table.write(owner, { ...change, entry: { ...change.entry, text } })) return true;
    if ((await this.#table.read(owner, id, Number.MAX_SAFE_INTEGER))?.head.deleted) {
      for (const url of urls) await this.#contents.delete?.(JSON.stringify([owner, id, await sha256(url)]));
      await this.erase(owner, id);
    }
    return false;
  }

  /** As the table's `read`, with each file back in its place. */
  async read(owner: string, id: string, after: number): ReturnType<ThreadTable['read']> {
    const stored = await this.#table.read(owner, id, after);
    const urls = new Map<string, string | undefined>();
    for (const [, hash = ''] of stored?.entries.flatMap(({ text }) => [...text.matchAll(REFERENCES)]) ?? []) {
      if (!urls.has(hash)) urls.set(hash, await this.get(owner, id, hash));
    }
    if (!stored || urls.size === 0) return stored;
    const inline = (_: string, hash: string) => member(urls.get(hash) ?? FILE_REFERENCE + hash);
    const filled = (text: string) =>
      text.includes(FILE_REFERENCE) && !text.endsWith('\t')
        ? changeFiles(text, (json) => json.replace(REFERENCES, inline))
        : text;
    return { ...stored, entries: stored.entries.map((entry) => ({ ...entry, text: filled(entry.text) })) };
  }

  async erase(owner: string, threadId: string): Promise<void> {
    const id = JSON.stringify([owner, threadId]);
    for (const hash of (await this.#hashes.read(id, 0)).records) {
      await this.#contents.delete?.(JSON.stringify([owner, threadId, JSON.parse(hash)]));
    }
    await this.#hashes.delete?.(id);
  }
}
