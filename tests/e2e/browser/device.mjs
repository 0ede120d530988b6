// A browser: its stored thread and its sign-in, which its tabs share.
import { randomUUID } from 'node:crypto';
import { memoryStore } from 'runglass/threads';
import { Knowledge } from '../checks/repeats.mjs';
import './web-locks.mjs';

export const THREAD_ID = 'sample-thread';

export const createDevice = (name) => ({
  name,
  store: { ...memoryStore(), name: randomUUID() },
  token: 'fresh',
  knowledge: new Knowledge(),
});

/** A device that stores nothing. Its page gets the app's own history, with or without the thread's id. */
export function deviceWithHistory({ messages, run }, threadId, name) {
  const knowledge = run.knowledge.copy();
  knowledge.runs.clear();
  return { name, token: 'fresh', knowledge, given: { messages, threadId } };
}

/** Another device that has the thread as it is stored now, and hears no more from the first. */
export async function copyDevice({ store, knowledge }, name) {
  const copy = { ...createDevice(name), knowledge: knowledge.copy() };
  const [[thread], entries] = await Promise.all([store.list(), store.read(THREAD_ID, 0)]);
  for (const [index, entry] of entries.entries()) await copy.store.write(thread, { ...entry, revision: index + 1 });
  return copy;
}
