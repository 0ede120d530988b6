// The console's runs, each of which replays what its thread's reducer on the server was told.
import { createConsole } from '../../entries/console.ts';
import type { Threads } from '../../entries/threads.ts';
import type { Input } from '../../session/options.ts';
import type { UserAction } from '../../session/types.ts';
import type { FeedEntry, News } from './contract.ts';

function inputOf({ threadId: _, ...entry }: FeedEntry): Input {
  if (!('bytes' in entry)) return entry;
  return { ...entry, bytes: Uint8Array.from(atob(entry.bytes), (letter) => letter.charCodeAt(0)) };
}

export function followRuns(threads: Threads, showChat: () => void) {
  const runs = createConsole();
  /** By thread, the inputs that came before it had a title. */
  const early = new Map<string, Input[]>();

  async function act(threadId: string, action: UserAction): Promise<void> {
    const session = await threads.open(threadId);
    await session?.dispatch(action);
    // The question before a retry is in the chat.
    if (session?.getSnapshot().run.confirmation) showChat();
  }

  function take({ entries, threadIds }: News): void {
    for (const entry of entries) {
      const inputs = early.get(entry.threadId) ?? [];
      early.set(entry.threadId, inputs);
      inputs.push(inputOf(entry));
    }
    for (const { id, title } of threads.getSnapshot().threads) {
      const inputs = early.get(id);
      if (!inputs) continue;
      early.delete(id);
      const run = runs.run(id) ?? runs.add({ id, title, onAction: (action) => void act(id, action) });
      for (const input of inputs) run.onInput(input);
    }
    for (const { id } of runs.getSnapshot().runs) if (!threadIds.includes(id)) runs.run(id)?.remove();
  }

  return { runs, take };
}
