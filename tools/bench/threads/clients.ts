// The three kinds of page, each with a meter on its requests.
import { Chat } from '@ai-sdk/react';
import { DefaultChatTransport, type UIMessage } from 'ai';
import { createSession, type Session } from 'runglass';
import { createThreads } from 'runglass/threads';
import { history } from '../text.ts';
import type { Job } from './agent.ts';
import type { Server } from './servers.ts';

function meteredFetch() {
  const meter = { posted: 0, received: 0, onText(_text: string) {} };
  const metered: typeof fetch = async (url, init) => {
    meter.posted = Buffer.byteLength(String(init?.body));
    const response = await fetch(url, init);
    const decoder = new TextDecoder();
    const counted = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        meter.received += chunk.length;
        meter.onText(decoder.decode(chunk));
        controller.enqueue(chunk);
      },
    });
    return new Response(response.body?.pipeThrough(counted), response);
  };
  return { meter, fetch: metered };
}

export interface Client {
  meter: ReturnType<typeof meteredFetch>['meter'];
  /** Resolves once the answer has ended. */
  ask(job: Job): Promise<void>;
  close(): unknown;
}

async function askOf(session: Session, job: Job): Promise<void> {
  await session.send(JSON.stringify(job));
  const { status, error } = session.getSnapshot().run;
  if (status !== 'done') throw new Error(`The run is ${status}: ${error?.message}`);
}

/** A device of a thread that the kit keeps. */
export async function device({ url }: Server, threadId: string): Promise<Client & { session: Session }> {
  const { meter, fetch } = meteredFetch();
  const threads = createThreads({ server: url, threadId, session: { fetch } });
  await threads.ready;
  const session = threads.getSnapshot().session as Session;
  return { meter, session, ask: (job) => askOf(session, job), close: threads.dispose };
}

/** A session that posts its history to the kit. */
export function plainSession({ url }: Server, messages: number): Client {
  const { meter, fetch } = meteredFetch();
  const session = createSession({ url, fetch, messages: history(messages) });
  return { meter, ask: (job) => askOf(session, job), close: session.dispose };
}

/** `Chat` is all of `useChat` but the rendering. */
export async function useChat(peer: Server, messages: number): Promise<Client> {
  const { meter, fetch } = meteredFetch();
  const transport = new DefaultChatTransport({
    ...{ api: peer.url, fetch },
    prepareSendMessagesRequest: ({ id, messages }) => ({ body: { id, message: messages.at(-1) } }),
  });
  const chat = new Chat({ id: await peer.seed(messages), messages: history(messages) as UIMessage[], transport });
  async function ask(job: Job): Promise<void> {
    await chat.sendMessage({ text: JSON.stringify(job) });
    if (chat.error) throw chat.error;
  }
  return { meter, ask, close() {} };
}
