// The server's entries name their files, so that a thread opens without waiting for them. Those that show are fetched
// afterwards, and put where a view expects a file's content.
import type { FilePart, Message, Part, Snapshot } from '../../../session/snapshot.ts';
import { FILE_REFERENCE } from './contract.ts';
import { type Link, troubleIn } from './link.ts';

export interface FileParts {
  fill(snapshot: Snapshot): Snapshot;
  /** The bytes that it holds. */
  memory(): number;
}

export function fileParts(threadId: string, link: Link, changed: () => void, closed: () => boolean): FileParts {
  /** By hash, the content in base64 once it has come. */
  const contents = new Map<string, string | undefined>();
  const wanted: string[] = [];
  /** What each message or part was last turned into, so that what has not changed keeps its identity. */
  const filled = new WeakMap<Message | Part, Message | Part>();
  let isFetching = false;

  /** One at a time and the latest first, as the end of a thread is what shows. */
  async function fetchWanted(): Promise<void> {
    isFetching = true;
    await undefined;
    for (let failures = 0; wanted.length > 0 && !closed(); ) {
      const file = wanted.pop() as string;
      try {
        const { url } = await link.ask<{ url: string }>({ op: 'file', threadId, file });
        contents.set(file, url.slice(url.indexOf(',') + 1));
        failures = 0;
        changed();
      } catch (error) {
        if (!troubleIn(error)) continue;
        wanted.unshift(file);
        await link.pause(failures++);
      }
    }
    isFetching = false;
  }

  function fillFile(part: FilePart, file: string): FilePart {
    if (!contents.has(file)) {
      contents.set(file, undefined);
      wanted.push(file);
      if (!isFetching) void fetchWanted();
    }
    const data = contents.get(file);
    const before = filled.get(part) as FilePart | undefined;
    if (before && before.data === data) return before;
    return { ...part, url: `${link.url}&${new URLSearchParams({ threadId, file })}`, ...(data && { data }) };
  }

  const areSame = (a: readonly unknown[], b: readonly unknown[]) => a.every((each, index) => each === b[index]);

  function fill<Node extends Message | Part>(node: Node): Node {
    let result: Message | Part = node;
    if ('parts' in node) {
      const parts = node.parts.map(fill);
      const before = (filled.get(node) ?? node) as Message;
      result = areSame(parts, before.parts) ? before : { ...node, parts };
    } else if (node.type === 'file' && node.url?.startsWith(FILE_REFERENCE)) {
      result = fillFile(node, node.url.slice(FILE_REFERENCE.length));
    }
    if (result !== node) filled.set(node, result);
    return result as Node;
  }

  let last: readonly Message[] = [];
  return {
    fill(snapshot) {
      const messages = snapshot.messages.map(fill);
      if (messages.length !== last.length || !areSame(messages, last)) last = messages;
      return { ...snapshot, messages: last };
    },
    memory: () => [...contents.values()].reduce((sum, data) => sum + (data?.length ?? 0), 0),
  };
}
