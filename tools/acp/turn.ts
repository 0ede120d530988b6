// One prompt, from its request to its end. It spans several of the kit's runs, as each request for permission ends one
// and its answer begins the next. Nothing that the agent says after a cancel is passed on: agents then call a killed
// command completed and one that never ran failed, and the kit's ledger knows better.
import { setImmediate } from 'node:timers/promises';
import type * as acp from '@agentclientprotocol/sdk';
import type { Decision } from '../../web/server/dialects/dialect.ts';
import { HttpError, type Json, randomId } from '../../web/server/http.ts';
import type { RunContext } from '../../web/server/options.ts';
import { Notifier, sleep } from '../../web/server/waiting.ts';
import type { Agent } from './agent.ts';
import { type Call, Calls } from './call.ts';
import type { Terminals } from './terminals.ts';
import { type Question, Transcript } from './transcript.ts';

/** Agents say `in_progress` just before they ask for permission, and ask about parallel calls one after the other. */
const GATHER_MS = 100;
const IDLE_MS = 60_000;
/** How long an agent gets to end its turn after a cancel. */
const CANCEL_MS = 5000;
const FINISH_REASONS: Json = { max_tokens: 'length', max_turn_requests: 'length', refusal: 'content-filter' };

interface OpenQuestion extends Question {
  answer(outcome: acp.RequestPermissionOutcome): void;
  isAsked?: boolean;
}

export class Turn {
  readonly transcript = new Transcript();
  readonly #agent: Agent;
  readonly #sessionId: string;
  readonly #terminals: Terminals | undefined;
  readonly #calls = new Calls();
  /** The ids of the calls that the kit has taken, or need not hear of since they never got permission. */
  readonly #accounted = new Set<string>();
  readonly #questions = new Set<OpenQuestion>();
  readonly #notifier = new Notifier();
  readonly #ended: Promise<void>;
  #end: acp.StopReason | Error | undefined;
  #isCancelled = false;
  /** A response has ended, and no run is under way. */
  #isPaused = false;
  #isStopped = false;

  constructor(agent: Agent, request: acp.PromptRequest, terminals?: Terminals) {
    this.#agent = agent;
    this.#sessionId = request.sessionId;
    this.#terminals = terminals;
    this.#ended = agent
      .ask('session/prompt', request)
      .then(
        ({ stopReason }) => stopReason,
        (error: Error) => error,
      )
      .then(async (end) => {
        // The handlers of the updates that came just before the answer may still be on their way.
        await setImmediate();
        this.#end = end ?? 'end_turn';
        this.#notifier.notify();
      });
  }

  update(update: acp.SessionUpdate): void {
    if (this.#end) return;
    if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') {
      this.#change(this.#take(update, update.sessionUpdate === 'tool_call'));
    } else if (!this.#isCancelled) this.transcript.update(update);
    this.#notifier.notify();
  }

  async permit({ toolCall, options }: acp.RequestPermissionRequest): Promise<acp.RequestPermissionOutcome> {
    if (this.#end) return { outcome: 'cancelled' };
    const call = this.#take({ ...toolCall, status: 'pending' }, true);
    if (this.#isCancelled) {
      this.#accounted.add(call.id);
      return { outcome: 'cancelled' };
    }
    return new Promise((answer) => {
      this.transcript.change(call);
      this.#questions.add({ id: randomId(), call, options, answer });
      this.#notifier.notify();
    });
  }

  /** Passes on the user's answers. `choices` has the options that they picked, by the ids of the questions. */
  decide(decisions: Decision[], choices: Json): void {
    const answers = decisions.map(({ approvalId, kind }) => {
      const question = [...this.#questions].find(({ id }) => id === approvalId);
      if (!question || this.#end) throw noLongerAsked();
      const side = kind === 'approved' ? 'allow' : 'reject';
      const options = question.options.filter((option) => option.kind.startsWith(side));
      // An answer for all later calls is given only by the user's own choice.
      const option =
        options.find(({ optionId }) => optionId === choices[question.id]) ??
        options.find((option) => option.kind === `${side}_once`);
      if (!option && side === 'allow') {
        throw new HttpError(
          409,
          'no_option',
          'The agent offers no way to allow this only once. Pick one of its options.',
        );
      }
      return { question, option, side };
    });
    this.#isPaused = false;
    for (const { question, option, side } of answers) {
      this.#questions.delete(question);
      if (side === 'reject') this.transcript.deny(question.call);
      else {
        if (!question.call.hasEnded) question.call.status = 'in_progress';
        this.transcript.change(question.call);
      }
      question.answer(option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' });
    }
  }

  /** The thread has been stopped or deleted. A run that is under way hears that by its signal, unless it is just ending. */
  stop(): void {
    this.#isStopped = true;
    if (this.#isPaused) void this.cancel();
  }

  /** Gives whether the agent has ended the turn in time. */
  async cancel(): Promise<boolean> {
    if (!this.#isCancelled && !this.#end) {
      this.#agent.cancel(this.#sessionId);
      this.#terminals?.end(this.#sessionId);
    }
    this.#isCancelled = true;
    this.#isPaused = false;
    for (const { answer } of this.#questions) answer({ outcome: 'cancelled' });
    this.#questions.clear();
    this.#notifier.notify();
    await Promise.race([this.#ended, sleep(CANCEL_MS)]);
    return this.#end !== undefined;
  }

  /** One run's events, up to the next questions or the end of the turn. */
  respond({ signal, remote }: RunContext, messageId?: string): AsyncGenerator<Json> {
    let hasEnded = false;
    const end = (isWhole: boolean) => {
      const unseen = this.#calls.all.filter(({ id }) => !this.#accounted.has(id));
      if (!hasEnded) remote?.end(isWhole, unseen.map(factsOf));
      hasEnded = true;
    };
    const stop = () => void this.cancel().then(end);
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    return this.#events(messageId, end);
  }

  async *#events(messageId: string | undefined, end: (isWhole: boolean) => void): AsyncGenerator<Json> {
    yield { type: 'start', messageId };
    let flushAt = Infinity;
    for (let isLast = false; !this.#isCancelled; ) {
      const event = this.transcript.next();
      if (event) {
        yield event;
        if (event.toolCallId) this.#accounted.add(event.toolCallId);
        continue;
      }
      if (isLast) {
        end(true);
        this.#isPaused = true;
        if (this.#isStopped) this.stop();
        return;
      }
      const hasNews = this.transcript.hasChangedCalls || this.#unasked().length > 0;
      flushAt = hasNews ? Math.min(flushAt, Date.now() + GATHER_MS) : Infinity;
      if (!this.#end && Date.now() < flushAt) await this.#notifier.wait(Math.min(flushAt - Date.now(), IDLE_MS));
      else {
        flushAt = Infinity;
        isLast = this.#conclude();
      }
    }
  }

  /** Tells what has gathered. Gives true if that ends the response. */
  #conclude(): boolean {
    const end = this.#end;
    // After a crash the questions still show that their calls never ran.
    const questions = typeof end === 'string' ? [] : this.#unasked();
    for (const question of questions) {
      question.isAsked = true;
      this.transcript.ask(question);
    }
    this.transcript.flush();
    if (!end && questions.length === 0) return false;
    this.transcript.completeCalls();
    if (end instanceof Error) this.transcript.add({ type: 'error', errorText: end.message });
    else if (end === 'cancelled') this.transcript.add({ type: 'abort' });
    else this.transcript.add({ type: 'finish', finishReason: end && FINISH_REASONS[end] });
    return true;
  }

  #unasked(): OpenQuestion[] {
    return [...this.#questions].filter(({ isAsked }) => !isAsked);
  }

  #take(update: acp.ToolCallUpdate, announces: boolean): Call {
    const call = this.#calls.take(update, announces);
    for (const item of update.content ?? []) {
      const terminal = item.type === 'terminal' && this.#terminals?.find(item.terminalId);
      if (!terminal) continue;
      call.terminals.set(item.terminalId, terminal);
      terminal.onChange = () => this.#change(call);
    }
    return call;
  }

  /** A call that waits for permission waits, whatever the agent says of it meanwhile. */
  #change(call: Call): void {
    if (this.#isCancelled || [...this.#questions].some((question) => question.call === call)) return;
    this.transcript.change(call);
    this.#notifier.notify();
  }
}

const factsOf = (call: Call) => ({ toolCallId: call.id, name: call.name, input: call.input() });

export const noLongerAsked = () =>
  new HttpError(409, 'no_longer_asked', 'The agent no longer waits for this answer, as its turn or its process ended.');
