// A thread as a file: one whole entry, with the list's title and date added.
import { openReducer } from '../../session/reducer.ts';
import type { Entry, ThreadInfo, ThreadSessionOptions } from './types.ts';

/** Joined as text, since parsing would respell numbers in the fields that must go back to a server unchanged. */
export function toFile({ title, updatedAt }: ThreadInfo, entry: string): string {
  return `${JSON.stringify({ title, updatedAt }).slice(0, -1)},${entry.slice(1)}\n`;
}

/** Reads the file's title, date and id. A file that is not JSON gives none, and the core then reports the fault. */
export function labelOf(text: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(text));
  } catch {
    return {};
  }
}

export async function fromFile(
  file: Blob | string,
  optionsFor: (id: string) => ThreadSessionOptions,
): Promise<[ThreadInfo, Entry]> {
  const text = await new Response(file).text();
  const { threadId, title, updatedAt } = labelOf(text);
  const id = typeof threadId === 'string' ? threadId : '';
  const [reducer, , engine] = openReducer({ protocol: optionsFor(id).protocol, threadId: id });
  try {
    reducer.dispatch({ type: 'load', entry: text });
    if (engine.fault() || !id) throw new Error(engine.fault() || 'It has no "threadId".');
    reducer.dispatch({ type: 'lead', imported: true });
    const info = {
      id,
      title: typeof title === 'string' ? title : '',
      updatedAt: typeof updatedAt === 'number' ? updatedAt : Date.now(),
    };
    return [info, { revision: 1, text: engine.copy(), whole: true }];
  } finally {
    reducer.dispose();
  }
}
