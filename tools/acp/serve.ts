// The kit with an ACP agent behind it, and the one further route that its page needs.
import type { News } from '../../web/pages/acp/contract.ts';
import { badRequest, HttpError, type Json, optionalCount, readJson, requiredId } from '../../web/server/http.ts';
import { DEFAULT_LIMITS } from '../../web/server/server.ts';
import { CommandError } from '../cli/command.ts';
import { print } from '../cli/terminal.ts';
import { LOCAL_USER, tokenAccess } from '../gateway/access.ts';
import { exitAfter, Fault, openSite } from '../gateway/site.ts';
import { openFolder } from '../gateway/stores.ts';
import { Bridge } from './bridge.ts';
import { Feed } from './feed.ts';
import { Terminals } from './terminals.ts';

/** How long the runs that the agent's end cuts off get to store that. */
const CUT_OFF_MS = 3000;

export interface AcpOptions {
  command: [string, ...string[]];
  port: number;
  folder: string;
  hasTerminals: boolean;
}

export async function serveAcp({ command, port, folder, hasTerminals }: AcpOptions): Promise<void> {
  const access = tokenAccess();
  const store = openFolder(folder);
  const feed = new Feed();
  const links = store.open('sessions', { keepMs: Infinity, flush: true });
  const bridge = new Bridge({ command, terminals: hasTerminals ? new Terminals() : undefined }, links);

  // While a permission is open, no run is under way that Stop or a deletion could abort.
  await store.threads?.watch(LOCAL_USER, ({ id, status, deleted }) => {
    if (deleted || status === 'interrupted') bridge.sessionOf(id)?.turn?.stop();
    if (deleted) feed.drop(id);
  });

  function news(body: Json): News {
    const { name = '', can } = bridge.agent ?? {};
    return {
      agent: { name, folder: process.cwd(), hasSessions: Boolean(can?.loadSession && can.sessionCapabilities?.list) },
      session: bridge.sessionOf(body.threadId)?.info(),
      ...feed.after(optionalCount(body, 'cursor') ?? 0),
    };
  }

  async function load(sessionId: string, title?: string): Promise<string> {
    const known = await bridge.threadOf(sessionId);
    if (known && (await site.kit.readThread(LOCAL_USER, known))) return known;
    return bridge.load(sessionId, (messages) => site.kit.importThread(LOCAL_USER, { messages, title }));
  }

  async function answer(body: Json): Promise<unknown> {
    if (body.op === 'poll') return news(body);
    if (body.op === 'sessions') return bridge.earlierSessions();
    if (body.op === 'load') return { threadId: await load(requiredId(body, 'sessionId'), body.title) };
    if (body.op !== 'open' && body.op !== 'set') throw badRequest('"op" must be poll, open, set, sessions or load.');
    const { agent, session } = await bridge.open(requiredId(body, 'threadId'));
    if (body.op === 'set') await session.set(agent, body.id, body.value);
    return session.info();
  }

  async function route(request: Request): Promise<Response> {
    if (!(await access.ownerOf(request))) throw new HttpError(401, 'unauthorized', 'Send the printed token.');
    return Response.json(await answer(await readJson(request, DEFAULT_LIMITS.controlBytes)));
  }

  const site = await openSite({
    ...{ host: '127.0.0.1', port, access, page: { name: 'acp', styles: ['tools', 'console'] } },
    kit: {
      ...{ store, threads: 'only', remote: true, traces: false },
      run: (context) => bridge.run(context),
      onThreadInput: ({ threadId, input }) => feed.add(threadId, input),
    },
    routes: (request) => (new URL(request.url).pathname === '/api/acp' ? route(request) : undefined),
  });
  exitAfter(async () => {
    await Promise.all([site.drain(CUT_OFF_MS), bridge.agent?.end()]);
    await site.close();
  });
  await bridge.start().catch(async (error) => {
    await site.close();
    throw error instanceof Fault ? new CommandError(error.message) : error;
  });
  print(`Open ${site.pageUrl}`);
}
