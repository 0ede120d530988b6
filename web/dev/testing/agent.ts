// Plays a script as an agent would: it keeps no state between requests, and finds its place from the history.
import type { Json } from '../../server/http.ts';
import type { Attempt, Turn } from './history.ts';
import { joined, type Script, type ScriptCall, type ScriptStep, wordsOf } from './script.ts';
import type { ProposedCall, Span, Voice } from './voices/voice.ts';

/** The agent yields this in place of an event where the script cuts the connection. */
export const DROP = Symbol('drop');

type Output = Json | typeof DROP;
type Playing<Result = void> = AsyncGenerator<Output, Result>;

export interface AgentContext {
  /** Writes events in the request's protocol. */
  voice: Voice;
  turn: Turn;
  /** Goes into the ids of this run's calls, to make them unique. */
  tag: string;
  execute(call: ScriptCall, proposed: ProposedCall): Promise<unknown>;
}

interface Pending {
  call: ScriptCall;
  input: unknown;
}

const WORDS_IN_DELTA = 3;
const DECLINED: ScriptStep[] = [{ text: 'Understood. I have not done that.' }];

const unsure = (name: string): ScriptStep[] => [
  { text: `I cannot tell whether \`${name}\` went through, so I will not run it again. Please check, and tell me.` },
];

/** The name of a field that the script fills and the user's edit has left blank. */
const blankedField = ({ input }: ScriptCall, edited: unknown) =>
  Object.keys(input).find((field) => String(input[field]).trim() && !String(Object(edited)[field] ?? '').trim());

/** What is left of `text` after the blocks that were said in full. A block that was cut off starts again. */
export function unsaid(text: string, said: string): string {
  const blocks = text.split('\n\n');
  let kept = 0;
  let inFence = false;
  for (const [index, block] of blocks.entries()) {
    if (!said.includes(block)) break;
    if (block.split('```').length % 2 === 0) inFence = !inFence;
    if (!inFence) kept = index + 1;
  }
  return blocks.slice(kept).join('\n\n');
}

function* words(span: Span, text: string, dropAfter?: number): Generator<Output> {
  const all = wordsOf(text);
  const deltas = function* (part: string[]) {
    for (let at = 0; at < part.length; at += WORDS_IN_DELTA)
      yield span.delta(part.slice(at, at + WORDS_IN_DELTA).join(''));
  };
  yield* span.open;
  yield* deltas(all.slice(0, dropAfter));
  if (dropAfter !== undefined) {
    yield DROP;
    yield* deltas(all.slice(dropAfter));
  }
  yield* span.close;
}

export class Agent {
  readonly #context: AgentContext;
  readonly #attempts: Attempt[];
  #lastInput: Json = {};
  #calls = 0;

  constructor(context: AgentContext) {
    this.#context = context;
    this.#attempts = [...context.turn.attempts];
  }

  async *play({ steps, usage }: { steps: Iterable<ScriptStep>; usage?: Script['usage'] }): Playing {
    const { voice } = this.#context;
    yield* voice.start();
    yield* this.#steps(steps);
    yield* voice.finish(usage);
  }

  async *#steps(steps: Iterable<ScriptStep>): Playing {
    for (const step of steps) {
      const text = joined(step.text ?? '').replace(/{{(\w+)}}/g, (whole, field) => this.#lastInput[field] ?? whole);
      const pending: Pending[] = [];
      let instead: ScriptStep[] | undefined;
      for (const call of step.calls ?? []) {
        const next = yield* this.#catchUp(call);
        if (Array.isArray(next)) instead ??= next;
        else if (next) pending.push(next);
      }
      if (instead) return yield* this.#steps(instead);

      const rest = unsaid(text, this.#context.turn.said);
      if (step.calls ? pending.length === 0 : !rest) continue;
      yield* this.#context.voice.startStep();
      yield* this.#speak(step, rest, rest === text);
      yield* this.#call(pending);
      yield* this.#context.voice.endStep();
      if (pending.some(({ call }) => call.approval)) return;
    }
  }

  /**
   * Finds out from the history whether a call has been made. Gives the call if it is still to make, the steps that
   * replace the rest of the script if it was declined or is in doubt, or nothing if it is done.
   */
  async *#catchUp(scripted: ScriptCall): Playing<Pending | ScriptStep[] | undefined> {
    let call = scripted;
    let input: unknown = call.input;
    for (;;) {
      // The user may have edited a call that needs approval.
      const index = this.#attempts.findIndex(
        (attempt) =>
          attempt.name === call.name && (call.approval || JSON.stringify(attempt.input) === JSON.stringify(input)),
      );
      const [attempt] = index < 0 ? [] : this.#attempts.splice(index, 1);
      if (!attempt) return { call, input };

      const { state, editedInput } = attempt;
      input = editedInput ?? attempt.input;
      this.#lastInput = Object(input);
      const blank = state === 'approved' && blankedField(call, input);
      if (blank) {
        yield* this.#context.voice.failure(attempt.id, `"${blank}" is empty.`);
        return [{ text: `I did not run \`${call.name}\`, because \`${blank}\` is empty.` }];
      }
      // The user has stopped this very call, so going on with the answer is not yet a wish for it.
      if (state === 'never-ran' && (call.risk ?? 'irreversible') === 'irreversible') call = { ...call, approval: true };
      if (state === 'approved') yield* this.#execute(call, attempt);
      if (state === 'denied') yield* this.#context.voice.denial(attempt.id);
      if (state === 'approved' || state === 'settled') return undefined;
      if (state === 'unknown' && call.risk !== 'read') return unsure(call.name);
      if ((state === 'denied' || state === 'declined') && !editedInput) return call.ifDeclined ?? DECLINED;
    }
  }

  *#speak(step: ScriptStep, text: string, isFromStart: boolean): Generator<Output> {
    const { voice, turn } = this.#context;
    if (isFromStart) {
      if (step.reasoning) yield* words(voice.reasoning(), joined(step.reasoning));
      const report = step.subagent && voice.subagent(step.subagent);
      if (step.subagent && report) yield* words(report, joined(step.subagent.text));
      for (const { name, value } of step.data ?? []) yield* voice.data(name, value);
    }
    // Only the first try is cut off. The history holds the start of its text, though a browser may lose the last words.
    const start = wordsOf(text).slice(0, Math.min(step.dropAfterWords ?? 0, WORDS_IN_DELTA));
    const isRetry = !isFromStart || turn.said.includes(start.join(''));
    if (text) yield* words(voice.text(), text, isRetry ? undefined : step.dropAfterWords);
    for (const source of step.sources ?? []) yield* voice.source(source);
  }

  async *#call(pending: Pending[]): Playing {
    const { voice, tag } = this.#context;
    const proposals = pending.map(({ call, input }) => {
      return { call, proposed: { id: call.id ?? `call_${tag}_${++this.#calls}`, name: call.name, input } };
    });
    for (const { proposed } of proposals) yield* words(voice.call(proposed), JSON.stringify(proposed.input));
    for (const { call, proposed } of proposals) {
      this.#lastInput = Object(proposed.input);
      yield* call.approval ? voice.askApproval(proposed) : this.#execute(call, proposed);
    }
  }

  async *#execute(call: ScriptCall, proposed: ProposedCall): Playing {
    const { voice, execute } = this.#context;
    const outcome = execute(call, proposed).then(
      (output) => voice.result(proposed.id, output),
      (error) => voice.failure(proposed.id, error.message),
    );
    for (const output of call.preliminary ?? []) yield* voice.preliminary(proposed.id, output);
    yield* await outcome;
  }
}
