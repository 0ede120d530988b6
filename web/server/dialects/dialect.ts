// The little that the kit must know of a protocol: which calls a stream announces, and how a stream ends.
import type { RunAddress } from '../../session/options.ts';
import type { Json } from '../http.ts';
import type { CallFacts, Outcome } from '../ledger.ts';

/** Where a request takes up the conversation. */
export interface Opening {
  turn?: string;
  /** The turn's first message id, if it has one yet. */
  messageId?: string;
  /** How many steps the turn has had, if the history shows it. */
  steps?: number;
  /** Calls from an earlier response that this run may carry out. */
  openCalls: CallFacts[];
  approvalIds: Set<string | undefined>;
  /** The approval that a request answers under the id of the run that asked. It opens a new leg of that run. */
  leg?: string;
}

export interface Observer {
  message(messageId: unknown): void;
  step(): void;
  call(facts: CallFacts): void;
  approval(toolCallId: string, approvalId: string): void;
  result(toolCallId: string, outcome: Outcome): void;
}

/** Follows the events of one run. */
export interface Reader {
  /** Missing where the kit cannot read a protocol's calls. */
  observe?(event: Json, observer: Observer): void;
  /** The events that end the stream, as it now stands, as cancelled. */
  cancelled(): Json[];
}

export interface Dialect {
  /** The field of a request's body that names the thread. */
  threadField: string;
  headers?: Record<string, string>;
  /** What follows the last event. */
  trailer?: string;
  /** An event's SSE fields, where they are more than its JSON as `data`. */
  fields?(event: Json): { event: unknown; data: unknown };
  opening(body: Json): Opening;
  reader(run: RunAddress): Reader;
  /** A page cancels a run by the id that its events give, so that must be the kit's. */
  renamed?(event: Json, runId: string): Json;
  isFinal(event: Json): boolean;
  failed(code: string, message: string): Json;
}

export const freshOpening = (): Opening => ({ openCalls: [], approvalIds: new Set() });

export const withRunId = (event: Json, runId: string): Json => (event.runId ? { ...event, runId } : event);

/** An object or array that AG-UI carries as JSON in a string. Models and tools may put any text there. */
export function decoded(text: unknown): unknown {
  try {
    return typeof text === 'string' && /^\s*[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}
