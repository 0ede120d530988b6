// A route as the AI SDK's pages "Chatbot Message Persistence" and "Chatbot Resume Streams" build it: a chat is a JSON
// file, a request has only the last message, and each response is a resumable stream on Redis. It leaves out
// `validateUIMessages`, which the first page adds for chats that have tools.
import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createUIMessageStream, createUIMessageStreamResponse, generateId, type UIMessage } from 'ai';
import { createClient } from 'redis';
import { createResumableStreamContext } from 'resumable-stream/generic';
import { bareAnswer, jobOf, modelAnswer, streamOf } from '../threads/agent.ts';

export async function aiSdkServer(folder: string, socket: string) {
  const connect = () => createClient({ socket: { path: socket } }).connect();
  const streams = createResumableStreamContext({
    waitUntil: null,
    publisher: await connect(),
    subscriber: await connect(),
  });
  const pathOf = (id: string) => join(folder, `${id}.json`);
  let saving: Promise<unknown> = Promise.resolve();

  /** The pages do not wait for a save, so these keep their order here. */
  function saveChat(id: string, messages: UIMessage[]): Promise<unknown> {
    saving = saving.then(async () => {
      await writeFile(`${pathOf(id)}.new`, JSON.stringify(messages, null, 2));
      await rename(`${pathOf(id)}.new`, pathOf(id));
    });
    return saving;
  }

  async function fetch(request: Request): Promise<Response> {
    const { id, message } = await request.json();
    const messages = [...JSON.parse(await readFile(pathOf(id), 'utf8')), message];
    void saveChat(id, messages);
    const onEnd = (end: { messages: UIMessage[] }) => void saveChat(id, end.messages);
    const job = jobOf(messages);
    const execute = ({ writer }) => writer.merge(streamOf(bareAnswer(job)));
    return createUIMessageStreamResponse({
      stream: job.model
        ? await modelAnswer(messages, undefined, onEnd)
        : createUIMessageStream({ execute, originalMessages: messages, onEnd }),
      async consumeSseStream({ stream }) {
        const streamId = generateId();
        await streams.createNewResumableStream(streamId, () => stream);
        await writeFile(`${pathOf(id)}.stream`, streamId);
      },
    });
  }

  return { fetch, importThread: (_owner: string, { id, messages }) => saveChat(id, messages) };
}
