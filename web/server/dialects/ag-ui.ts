import type { RunAddress } from '../../session/options.ts';
import { type Json, objectsIn } from '../http.ts';
import type { CallFacts } from '../ledger.ts';
import { type Dialect, decoded, type Observer, type Reader, withRunId } from './dialect.ts';

/** What must be closed before `RUN_FINISHED`: the field that names it, its opening event, and its closing events. */
const SPANS = [
  ['messageId', 'TEXT_MESSAGE_START', 'TEXT_MESSAGE_END'],
  ['messageId', 'REASONING_START', 'REASONING_END'],
  ['messageId', 'REASONING_MESSAGE_START', 'REASONING_MESSAGE_END'],
  ['toolCallId', 'TOOL_CALL_START', 'TOOL_CALL_END'],
  ['stepName', 'STEP_STARTED', 'STEP_FINISHED'],
  ['subagentRunId', 'SUBAGENT_STARTED', 'SUBAGENT_ERROR', 'SUBAGENT_FINISHED'],
] as const;

class AgUiReader implements Reader {
  readonly #closers = new Map<string, Json>();
  readonly #arguments = new Map<string, string>();
  readonly #run: RunAddress;
  #started = false;

  constructor(run: RunAddress) {
    this.#run = run;
  }

  observe(event: Json, observer: Observer): void {
    this.#trackSpans(event);
    const { toolCallId } = event;
    switch (event.type) {
      case 'RUN_STARTED':
        this.#started = true;
        break;
      case 'STEP_STARTED':
        observer.step();
        break;
      case 'TEXT_MESSAGE_START':
      case 'TEXT_MESSAGE_CHUNK':
      case 'REASONING_MESSAGE_START':
      case 'REASONING_MESSAGE_CHUNK':
        observer.message(event.messageId);
        break;
      case 'TOOL_CALL_START':
      case 'TOOL_CALL_CHUNK':
        observer.message(event.parentMessageId);
        if (toolCallId) observer.call({ toolCallId, name: event.toolCallName });
        break;
      case 'TOOL_CALL_ARGS':
        this.#arguments.set(toolCallId, (this.#arguments.get(toolCallId) ?? '') + event.delta);
        break;
      case 'TOOL_CALL_END':
        observer.call({ toolCallId, input: decoded(this.#arguments.get(toolCallId)) });
        this.#arguments.delete(toolCallId);
        break;
      case 'TOOL_CALL_RESULT': {
        const error = event.metadata?.error;
        observer.result(
          toolCallId,
          error
            ? { status: 'failed', error: typeof error === 'string' ? error : event.content }
            : { status: 'completed', output: decoded(event.content) },
        );
        break;
      }
      case 'RUN_FINISHED':
        for (const { id, toolCallId } of objectsIn(event.outcome?.interrupts)) observer.approval(toolCallId, id);
    }
  }

  cancelled(): Json[] {
    return [
      ...(this.#started ? [] : [{ type: 'RUN_STARTED', ...this.#run }]),
      ...[...this.#closers.values()].reverse(),
      { type: 'RUN_FINISHED', ...this.#run, outcome: { type: 'cancelled' } },
    ];
  }

  #trackSpans(event: Json): void {
    const { type, subagentRunId } = event;
    const span = SPANS.find((names) => names.includes(type as never));
    if (!span) return;
    const [field, opener, closer] = span;
    // Two agents may have steps of the same name open.
    const key = JSON.stringify([opener, event[field], field === 'stepName' && subagentRunId]);
    const reason = closer === 'SUBAGENT_ERROR' && { message: 'The run was cancelled.', code: 'cancelled' };
    if (type === opener) this.#closers.set(key, { type: closer, subagentRunId, [field]: event[field], ...reason });
    else this.#closers.delete(key);
  }
}

export const agUi: Dialect = {
  threadField: 'threadId',

  opening(body) {
    const messages = objectsIn(body.messages);
    const prompt = messages.findLastIndex(({ role }) => role === 'user');
    const answer = messages.slice(prompt + 1);
    const open = new Map<string, CallFacts>();
    let turn: string | undefined;
    // From the start, as a client may post a decision and a new message together.
    for (const message of messages) {
      if (message.role === 'user') turn = message.id;
      if (message.role === 'tool') open.delete(message.toolCallId);
      for (const { id, function: call } of objectsIn(message.toolCalls)) {
        open.set(id, { toolCallId: id, name: call?.name, input: decoded(call?.arguments), turn });
      }
    }
    const resume = objectsIn(body.resume);
    const isResolving = resume.some(({ status }) => status === 'resolved');
    return {
      turn,
      messageId: answer[0]?.id,
      steps: answer.length === 0 ? 0 : undefined,
      openCalls: [...open.values()].filter((call) => isResolving || call.turn === turn),
      approvalIds: new Set(resume.map(({ interruptId }) => interruptId)),
    };
  },

  reader: (run) => new AgUiReader(run),
  renamed: withRunId,
  isFinal: ({ type }) => type === 'RUN_FINISHED' || type === 'RUN_ERROR',
  failed: (code, message) => ({ type: 'RUN_ERROR', code, message }),
};
