// AG-UI. A run asks by ending with interrupts, and the next request answers them all in `resume`.
import type { Operation, RunAddress } from '../../session/options.ts';
import { type Json, objectsIn, randomId } from '../http.ts';
import {
  type Decision,
  type Dialect,
  decoded,
  type Evidence,
  errorOf,
  type Observer,
  type Reader,
  type ShownCall,
  turnsIn,
  withRunId,
} from './dialect.ts';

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
  /** The event that would close each span that is open, in the order that they opened. */
  readonly #closers = new Map<string, Json>();
  /** By id, the text of the arguments of each call that has no result. */
  readonly #arguments = new Map<string, string>();
  /** The id of the last TOOL_CALL_CHUNK that had one. A chunk with no id continues that call. */
  #chunked = '';
  #snapshot: unknown;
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
        observer.message(event.parentMessageId);
        observer.call({ toolCallId, name: event.toolCallName });
        this.#arguments.set(toolCallId, '');
        break;
      case 'TOOL_CALL_CHUNK':
        observer.message(event.parentMessageId);
        if (toolCallId) observer.call({ toolCallId, name: event.toolCallName });
        this.#chunked = toolCallId ?? this.#chunked;
        this.#addArguments(this.#chunked, event.delta);
        break;
      case 'TOOL_CALL_ARGS':
        this.#addArguments(toolCallId, event.delta);
        break;
      case 'TOOL_CALL_END':
        observer.call({ toolCallId, input: decoded(this.#arguments.get(toolCallId) || undefined) });
        break;
      case 'MESSAGES_SNAPSHOT':
        this.#snapshot = event.messages;
        break;
      case 'TOOL_CALL_RESULT': {
        this.#arguments.delete(toolCallId);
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
        this.#observeInterrupts(objectsIn(event.outcome?.interrupts), observer);
    }
  }

  cancelled(): Json[] {
    return [
      ...(this.#started ? [] : [{ type: 'RUN_STARTED', ...this.#run }]),
      ...[...this.#closers.values()].reverse(),
      { type: 'RUN_FINISHED', ...this.#run, outcome: { type: 'cancelled' } },
    ];
  }

  #addArguments(toolCallId: string, delta: unknown): void {
    this.#arguments.set(toolCallId, (this.#arguments.get(toolCallId) ?? '') + (delta ?? ''));
  }

  #observeInterrupts(interrupts: Json[], observer: Observer): void {
    if (interrupts.length === 0) return;
    // A call that came in chunks has no end event, and some agents show a call only in a snapshot.
    for (const [toolCallId, source] of this.#arguments) observer.call({ toolCallId, input: decoded(source) });
    const { open, turn } = readHistory(objectsIn(this.#snapshot));
    for (const { toolCallId, name, input, source = '' } of open.filter((call) => call.turn === turn)) {
      observer.call({ toolCallId, name, input });
      this.#arguments.set(toolCallId, source);
    }
    for (const { id, toolCallId, responseSchema } of interrupts) {
      const editable = responseSchema?.properties?.editedArgs !== undefined;
      observer.approval(toolCallId, id, { source: this.#arguments.get(toolCallId), editable });
    }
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

/** As the page has it: an outcome that cannot be read may have been a pause, and so is no success. */
function isReadable(outcome: Json | 'success' | undefined): boolean {
  if (outcome === 'success' || (outcome ?? undefined) === undefined) return true;
  if (outcome?.type === 'interrupt') return Array.isArray(outcome.interrupts) && outcome.interrupts.length > 0;
  return typeof outcome?.type === 'string' && outcome.type !== '';
}

/** The outcomes by which a page says that a call never ran. */
const DENIALS = ['cancelled', 'declined', 'rejected'];

/** `open` are the calls with no tool message. `closed` has a decision for each whose tool message is no success. */
function readHistory(messages: Json[]) {
  const shown = new Map<string, ShownCall>();
  const open = new Map<string, ShownCall>();
  const closed: Decision[] = [];
  const all: ShownCall[] = [];
  let turn: string | undefined;
  // Earlier turns are read too, as a client may post a decision and a new message together.
  for (const { id, role, toolCallId, toolCalls, error, metadata } of messages) {
    if (role === 'user') turn = id;
    const call = role === 'tool' && open.get(toolCallId);
    if (call) {
      open.delete(toolCallId);
      const isDenied = DENIALS.includes(metadata?.outcome);
      call.hasResult = !isDenied && !error && !metadata?.error;
      if (!call.hasResult) closed.push({ kind: isDenied ? 'denied' : 'closed', shown: call, isOld: true });
    }
    for (const { id, function: called } of objectsIn(toolCalls)) {
      const source = typeof called?.arguments === 'string' ? called.arguments : undefined;
      const call = { toolCallId: id, name: called?.name, input: decoded(called?.arguments), source, turn };
      all.push(call);
      shown.set(id, call);
      open.set(id, call);
    }
  }
  return { turn, all, shown, open: [...open.values()], closed };
}

function decisionOf({ interruptId, status, payload, metadata }: Json): Decision {
  const approvalId = String(interruptId);
  if (status === 'resolved' && payload?.approved !== false) {
    return { kind: 'approved', approvalId, edit: payload?.editedArgs ?? undefined };
  }
  // The protocol wants every interrupt answered, also by a page that has learnt what became of the call.
  const isClosed = status !== 'resolved' && metadata?.outcome && !DENIALS.includes(metadata.outcome);
  return { kind: isClosed ? 'closed' : 'denied', approvalId };
}

function resultOf(operation: Operation): Json {
  const { toolCallId, status, output = null } = operation;
  if (status === 'completed')
    return { toolCallId, content: typeof output === 'string' ? output : JSON.stringify(output) };
  const error = errorOf(operation);
  return { toolCallId, content: error, metadata: { error } };
}

/** Runglass sends `step` or marks its run id, and mends its own history after a 409. */
const isFromRunglass = ({ step, runId }: Json) => step !== undefined || String(runId).endsWith('.tied');

function withOutcomes(body: Json, operations: Evidence[]): Json | undefined {
  const messages = objectsIn(body.messages);
  const { turn, shown, open } = readHistory(messages);
  const passed = new Set(open.filter((call) => call.turn !== turn).map(({ toolCallId }) => toolCallId));
  // An interrupt may be about no call, or about one that the ledger can no longer name.
  const hasNoCall = ({ toolCallId }: Evidence) => !shown.has(toolCallId) && messages.at(-1)?.role === 'user';
  const mended = operations.filter((operation) => passed.has(operation.toolCallId) || hasNoCall(operation));
  if (mended.length === 0 || isFromRunglass(body)) return undefined;

  const resume = objectsIn(body.resume).filter(({ interruptId }) =>
    mended.every(({ approvalId }) => approvalId !== String(interruptId)),
  );
  for (const toolCallId of passed) {
    const unnamed = resume.length === 0 && mended.some(hasNoCall) && ({ toolCallId, status: 'unknown' } as const);
    const operation = mended.find((operation) => operation.toolCallId === toolCallId) ?? unnamed;
    if (!operation) continue;
    const asked = messages.findLastIndex(({ toolCalls }) => objectsIn(toolCalls).some(({ id }) => id === toolCallId));
    const result = resultOf(operation);
    messages.splice(asked + 1, 0, { id: `${toolCallId}-result`, role: 'tool', ...result, ...result.metadata });
  }
  return { ...body, messages, resume: resume.length > 0 ? resume : undefined };
}

function showCall(operation: Operation): Json[] {
  const { toolCallId, name: toolCallName, input = {}, status } = operation;
  const result = { type: 'TOOL_CALL_RESULT', messageId: randomId(), role: 'tool', ...resultOf(operation) };
  return [
    { type: 'TOOL_CALL_START', toolCallId, toolCallName },
    { type: 'TOOL_CALL_ARGS', toolCallId, delta: JSON.stringify(input) },
    { type: 'TOOL_CALL_END', toolCallId },
    ...(status === 'unknown' ? [] : [result]),
  ];
}

export const agUi: Dialect = {
  threadField: 'threadId',
  stopsByHangingUp: (body) => !isFromRunglass(body),

  opening(body) {
    const messages = objectsIn(body.messages);
    const prompt = messages.findLastIndex(({ role }) => role === 'user');
    const answer = messages.slice(prompt + 1);
    const { turn, all, shown, open, closed } = readHistory(messages);
    const resume = objectsIn(body.resume);
    const isResolving = resume.some(({ status }) => status === 'resolved');
    const passed = open.filter((call) => call.turn !== turn && resume.length === 0 && !isFromRunglass(body));
    const leftOpen = passed.map((shown): Decision => ({ kind: 'denied', shown, isOld: true, isLeftOpen: true }));
    return {
      turn,
      // A regeneration looks the same as a retry that has nothing of its answer yet.
      startsOver: answer.length === 0,
      ...turnsIn(messages),
      calls: all,
      messageId: answer[0]?.id,
      steps: answer.length === 0 ? 0 : undefined,
      decisions: [...closed, ...leftOpen, ...resume.map(decisionOf)],
      shown,
      openCalls: open.filter((call) => isResolving || call.turn === turn),
    };
  },

  withOutcomes,
  showCall,
  reader: (run) => new AgUiReader(run),
  renamed: withRunId,
  asCancelled(event) {
    if (event.type !== 'TOOL_CALL_RESULT' || !(event.error ?? event.metadata?.error)) return undefined;
    return [event.toolCallId, { ...event, metadata: { ...event.metadata, outcome: 'cancelled' } }];
  },
  isFinal: ({ type }) => type === 'RUN_FINISHED' || type === 'RUN_ERROR',
  verdict({ type, message, outcome }) {
    if (type === 'RUN_ERROR') return { error: message };
    if (type === 'RUN_FINISHED' && !isReadable(outcome)) return { error: 'RUN_FINISHED has no valid outcome.' };
    if (type === 'RUN_FINISHED') return outcome?.type === 'cancelled' ? 'cancelled' : 'finished';
    return type === 'RUN_STARTED' ? 'open' : undefined;
  },
  failed: (code, message) => ({ type: 'RUN_ERROR', code, message }),
};
