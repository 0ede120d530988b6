// A caller of the kit's HTTP contract.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { memoryStore } from 'runglass/server';
import { toNodeListener } from 'runglass/server-node';

const scratch = mkdtempSync(join(tmpdir(), 'runglass-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

export const scratchFolder = () => mkdtempSync(join(scratch, 'test-'));

/** A store that awaits `beforeAppend(text)`, which may be slow or fail. */
export function storeWith(beforeAppend) {
  return {
    open(...args) {
      const logs = memoryStore().open(...args);
      const append = async (id, records) => {
        await beforeAppend(records.join());
        await logs.append(id, records);
      };
      return { ...logs, append };
    },
  };
}

/** A promise that a test resolves by calling its `open` method. */
export function latch() {
  let open;
  const promise = new Promise((resolve) => {
    open = resolve;
  });
  return Object.assign(promise, { open });
}

/** Reads an SSE response a stretch at a time. `seen` has each event so far, with its `sseId`. */
export function reading(response) {
  const reader = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .getReader();
  const seen = [];
  return {
    seen,
    /** Reads up to the first event that `isLast` accepts, or to the end. */
    async read(isLast = () => false) {
      for (let next = await reader.read(); !next.done; next = await reader.read()) {
        if (next.value.data === '[DONE]') continue;
        seen.push({ ...JSON.parse(next.value.data), sseId: Number(next.value.id) });
        if (isLast(seen.at(-1))) break;
      }
      return seen;
    },
    hangUp: () => reader.cancel(),
  };
}

export const typesOf = (events) => events.map(({ type }) => type);

export function caller(target, user = 'sample-user') {
  const base = target.url ?? 'http://localhost/api/chat';
  const send = (path, init) => {
    const request = new Request(base + path, { ...init, headers: { 'x-user': user, ...init.headers } });
    return (target.handle ?? target.fetch ?? fetch)(request);
  };
  const post = (path, body) =>
    send(path, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });
  const ask = async (path, body) => (await post(path, { threadId: 't', ...body })).json();
  return {
    send,
    post,
    run: async (body) => reading(await post('', { ...(!body?.threadId && { id: 't' }), runId: 'r', ...body })),
    cancel: (body) => ask('/cancel', { runId: 'r', ...body }),
    lookup: (body) => ask('/lookup', body),
    status: async (body) => (await ask('/lookup', { runId: 'r', toolCallId: 'c', ...body })).status,
    resume: (query, after) =>
      send(`/resume?${new URLSearchParams({ threadId: 't', ...query })}`, {
        headers: after ? { 'last-event-id': String(after) } : {},
      }),
  };
}

/** A caller of a Node listener, over a socket. */
export async function listen(t, listener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/api/chat`;
  return { url, ...caller({ url }) };
}

export const serve = (t, kit) => listen(t, toNodeListener(kit.fetch ?? kit));

export const prompt = (text, id = 'u') => ({ id, role: 'user', parts: [{ type: 'text', text }] });

/** The AI SDK history that approves a call. */
export function approving({ toolCallId = 'c', input = {}, user = prompt('Send it'), ...approval } = {}) {
  const part = { type: 'tool-send_email', toolCallId, input, state: 'approval-responded' };
  const parts = [{ type: 'step-start' }, { ...part, approval: { id: 'a', ...approval, approved: true } }];
  return [user, { id: 'm', role: 'assistant', parts }];
}
