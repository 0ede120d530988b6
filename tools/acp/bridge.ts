// Gives each of the kit's threads a session of the agent, and starts the agent again once it has ended.
import { setImmediate } from 'node:timers/promises';
import type { EarlierSession } from '../../web/pages/acp/contract.ts';
import { aiSdk } from '../../web/server/dialects/ai-sdk.ts';
import { HttpError, type Json, objectsIn, randomId } from '../../web/server/http.ts';
import type { Events, RunContext } from '../../web/server/options.ts';
import type { Logs } from '../../web/server/store.ts';
import { complain } from '../cli/terminal.ts';
import { Fault } from '../gateway/site.ts';
import { type Agent, type Launch, startAgent } from './agent.ts';
import { messagesOf, promptOf, recapOf } from './messages.ts';
import { Session } from './session.ts';
import { noLongerAsked, Turn } from './turn.ts';

const EARLIER_SESSIONS_MAX = 200;
const FORGOTTEN = 'The agent could not take up its earlier session, so this is a new one.';

/** One process of the agent, with the sessions that it has open. */
interface Life {
  agent: Agent;
  session(id: string): Session;
  /** By thread. */
  opening: Map<string, Promise<Session>>;
  open: Map<string, Session>;
}

export class Bridge {
  readonly #launch: Launch;
  /** By thread, the ids of the sessions that it has had, and by session, the ids of its threads. */
  readonly #links: Logs;
  readonly #place = { cwd: process.cwd(), mcpServers: [] };
  #life: Life | undefined;
  #starting: Promise<Life> | undefined;

  constructor(launch: Launch, links: Logs) {
    this.#launch = launch;
    this.#links = links;
  }

  /** The latest process, which may have ended. */
  get agent(): Agent | undefined {
    return this.#life?.agent;
  }

  async start(): Promise<Life> {
    if (this.#life && !this.#life.agent.gone.aborted) return this.#life;
    this.#starting ??= this.#spawn().finally(() => {
      this.#starting = undefined;
    });
    return this.#starting;
  }

  /** Nothing unless the thread has a session open. */
  sessionOf(threadId: string): Session | undefined {
    return this.#life?.open.get(threadId);
  }

  async open(threadId: string): Promise<{ agent: Agent; session: Session }> {
    const life = await this.start();
    const opening = life.opening.get(threadId) ?? this.#open(life, threadId);
    life.opening.set(threadId, opening);
    opening.catch(() => life.opening.delete(threadId));
    return { agent: life.agent, session: await opening };
  }

  async run(context: RunContext): Promise<Events> {
    try {
      const decisions = aiSdk.opening(context.body).decisions.filter(({ isOld }) => !isOld);
      if (decisions.length === 0) return await this.#prompt(context);
      const turn = this.sessionOf(context.threadId)?.turn;
      if (!turn) throw noLongerAsked();
      turn.decide(decisions, Object(context.body.choices));
      return turn.respond(context);
    } catch (error) {
      // Nothing of this request has reached the agent.
      context.remote?.end(true);
      throw error instanceof Fault ? new HttpError(502, 'agent_failed', error.message) : error;
    }
  }

  async earlierSessions(): Promise<EarlierSession[]> {
    const { agent, open } = await this.start();
    const blank = new Set([...open.values()].filter(({ isBlank }) => isBlank).map(({ id }) => id));
    const found: EarlierSession[] = [];
    let cursor: string | null | undefined;
    do {
      const page = await agent.ask('session/list', { cwd: this.#place.cwd, cursor });
      found.push(...page.sessions);
      cursor = page.sessions.length > 0 ? page.nextCursor : undefined;
    } while (cursor && found.length < EARLIER_SESSIONS_MAX);
    return found.filter(({ sessionId }) => !blank.has(sessionId));
  }

  /** The thread that last had this session, which may since have been deleted. */
  threadOf(sessionId: string): Promise<string | undefined> {
    return this.#linked(`session ${sessionId}`);
  }

  /** Has the agent replay a session, and gives it to the thread that `keep` makes of its messages. */
  async load(sessionId: string, keep: (messages: Json[]) => Promise<string>): Promise<string> {
    const life = await this.start();
    const session = life.session(sessionId);
    const messages = await this.#replay(life.agent, session);
    if (messages.length === 0) throw new HttpError(404, 'not_found', 'That session has no messages.');
    const threadId = await keep(messages);
    await this.#link(threadId, session);
    life.open.set(threadId, session);
    life.opening.set(threadId, Promise.resolve(session));
    return threadId;
  }

  async #spawn(): Promise<Life> {
    const sessions = new Map<string, Session>();
    // An update may come before the answer that names its session has been read.
    function session(id: string): Session {
      const found = sessions.get(id) ?? new Session(id);
      sessions.set(id, found);
      return found;
    }
    const agent = await startAgent(this.#launch, {
      update: ({ sessionId, update }) => session(sessionId).update(update),
      permit: async (request) => session(request.sessionId).turn?.permit(request) ?? { outcome: 'cancelled' },
    });
    this.#life = { agent, session, opening: new Map(), open: new Map() };
    return this.#life;
  }

  async #open(life: Life, threadId: string): Promise<Session> {
    const earlier = await this.#linked(`thread ${threadId}`);
    let session = earlier === undefined ? undefined : life.session(earlier);
    if (!session || !(await this.#takeUp(life.agent, session))) {
      const response = await life.agent.ask('session/new', this.#place);
      session = life.session(response.sessionId);
      session.opened(response);
    }
    life.open.set(threadId, session);
    return session;
  }

  /** The replay is dropped, since the thread knows better what became of each call. */
  async #takeUp(agent: Agent, session: Session): Promise<boolean> {
    try {
      if (agent.can.loadSession) await this.#replay(agent, session);
      else if (agent.can.sessionCapabilities?.resume) {
        session.opened(await agent.ask('session/resume', { ...this.#place, sessionId: session.id }));
        session.isBlank = false;
      }
    } catch (error) {
      if (agent.gone.aborted) throw error;
      complain(`runglass: session ${session.id} cannot be loaded. ${(error as Error).message}`);
    }
    return !session.isBlank;
  }

  async #replay(agent: Agent, session: Session): Promise<Json[]> {
    session.replayed = [];
    try {
      session.opened(await agent.ask('session/load', { ...this.#place, sessionId: session.id }));
      await setImmediate();
      session.isBlank = false;
      return messagesOf(session.replayed);
    } finally {
      session.replayed = undefined;
    }
  }

  async #prompt(context: RunContext): Promise<Events> {
    const { threadId, body, signal } = context;
    // A session takes one prompt at a time, so an agent that ignores a cancel would block its thread for good.
    if ((await this.sessionOf(threadId)?.turn?.cancel()) === false) await this.agent?.end();
    const { agent, session } = await this.open(threadId);
    const messages = objectsIn(body.messages);
    const prompt = promptOf(messages, agent.can.promptCapabilities);
    const hasForgotten = session.isBlank && messages.length > 1;
    const getsRecap = hasForgotten && agent.can.promptCapabilities?.embeddedContext;
    if (getsRecap) prompt.push(recapOf(messages.at(-1)?.role === 'user' ? messages.slice(0, -1) : messages));
    if (session.isBlank) await this.#link(threadId, session);
    signal.throwIfAborted();

    session.isBlank = false;
    session.turn = new Turn(agent, { sessionId: session.id, prompt }, this.#launch.terminals);
    const knows = getsRecap ? 'It has been given the conversation as text.' : 'It knows nothing of what is above.';
    if (hasForgotten) session.turn.transcript.notice(`${FORGOTTEN} ${knows}`);
    return session.turn.respond(context, messages.at(-1)?.role === 'user' ? randomId() : undefined);
  }

  async #link(threadId: string, { id }: Session): Promise<void> {
    await this.#links.append(`thread ${threadId}`, [JSON.stringify(id)]);
    await this.#links.append(`session ${id}`, [JSON.stringify(threadId)]);
  }

  async #linked(name: string): Promise<string | undefined> {
    const last = (await this.#links.read(name, 0)).records.at(-1);
    return last && JSON.parse(last);
  }
}
