// The least that a route can do for the same agent: it holds each history ready in memory, and stores nothing.
import { createUIMessageStreamResponse, type UIMessage } from 'ai';
import { bareAnswer, jobOf, modelAnswer, streamOf } from './agent.ts';

export function floorServer() {
  const histories = new Map<string, UIMessage[]>();

  async function fetch(request: Request): Promise<Response> {
    const { id, message } = (await request.json()) as { id: string; message: UIMessage };
    const messages = [...(histories.get(id) ?? []), message];
    const job = jobOf(messages);
    const stream = job.model ? await modelAnswer(messages) : streamOf(bareAnswer(job));
    return createUIMessageStreamResponse({ stream });
  }

  async function importThread(_owner: string, { id = '', messages }: { id?: string; messages: readonly unknown[] }) {
    histories.set(id, messages as UIMessage[]);
    return id;
  }

  return { fetch, importThread };
}
