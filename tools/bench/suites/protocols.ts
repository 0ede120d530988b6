// Bytes to state in Node, with no DOM.
import { createParser } from 'eventsource-parser';
import { createReducer, type Protocol } from 'runglass';
import { TaskError } from '../../setup/shell.ts';
import { fetchOf, toChunks } from '../chunks.ts';
import { textStreams } from '../streams.ts';
import { choose, cpuTime, goal, printTable, type Selection } from '../suite.ts';
import { answer, tokens } from '../text.ts';

/** Reads a response, and gives the answer's text. */
type Client = (fetch: typeof globalThis.fetch) => Promise<unknown>;

const EVENTS = 20_000;
const EVENTS_PER_CHUNK = 64;
const url = '/api/chat';

const runglass =
  (protocol: Protocol): Client =>
  async (fetch) => {
    const reducer = createReducer({ protocol });
    for await (const chunk of (await fetch(url)).body ?? []) reducer.feed(chunk);
    reducer.end();
    const { run, messages } = reducer.getSnapshot();
    reducer.dispose();
    return run.status === 'done' && messages.at(-1)?.parts.map((part) => part.type === 'text' && part.text)[0];
  };

/** Frames and parses the events, and keeps no state. */
async function bareParse(fetch: typeof globalThis.fetch): Promise<void> {
  const decoder = new TextDecoder();
  const parser = createParser({ onEvent: ({ data }) => data === '[DONE]' || JSON.parse(data) });
  for await (const chunk of (await fetch(url)).body ?? []) parser.feed(decoder.decode(chunk, { stream: true }));
}

async function officialClients(): Promise<[string, Protocol, Client][]> {
  const [{ DefaultChatTransport }, { Chat }, { HttpAgent }] = await Promise.all([
    import('ai'),
    import('@ai-sdk/react'),
    import('@ag-ui/client'),
  ]);
  const aiSdk: Client = async (fetch) => {
    const chat = new Chat({ transport: new DefaultChatTransport({ fetch }) });
    await chat.sendMessage({ text: 'Question' });
    return chat.lastMessage?.parts.find((part) => part.type === 'text')?.text;
  };
  const agUi: Client = async (fetch) => {
    const agent = new HttpAgent({ url, fetch });
    await agent.runAgent();
    return agent.messages.at(-1)?.content;
  };
  return [
    ["The AI SDK's Chat", 'ai-sdk', aiSdk],
    ["AG-UI's HttpAgent", 'ag-ui', agUi],
  ];
}

export async function protocols({ work }: Selection): Promise<void> {
  const deltas = tokens(answer(EVENTS * 5)).slice(0, EVENTS);

  async function time(name: string, protocol: Protocol, client: Client) {
    const fetch = fetchOf(toChunks(textStreams[protocol](deltas), EVENTS_PER_CHUNK));
    if ((await client(fetch)) !== deltas.join('')) throw new TaskError(`${name} gave the wrong text on ${protocol}.`);
    const cpu = await cpuTime(() => client(fetch), 4);
    const bare = await cpuTime(() => bareParse(fetch), 2);
    return {
      Client: name,
      Protocol: protocol,
      CPU: cpu,
      'Events/s': (EVENTS / cpu) * 1000,
      'x JSON.parse': cpu / bare,
    };
  }

  const rows = [];
  for (const peer of await officialClients()) rows.push(await time(...peer));
  const fasterPeer = Math.min(...rows.map((row) => row.CPU));
  const all = Object.keys(textStreams) as Protocol[];
  for (const protocol of choose(all, work, all)) {
    const row = await time('Runglass', protocol, runglass(protocol));
    rows.push(row);
    goal(`Bytes to state, ${protocol}: x faster than the faster client`, fasterPeer / row.CPU, 'at least', 12);
  }
  printTable('Bytes to state: 20,000 text events', rows);
}
