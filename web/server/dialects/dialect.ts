// A dialect is the little that the kit must know of a protocol: what a request says of earlier calls, which calls a
// stream announces, and how a stream ends. All other events pass through unread.
import { cutOffWords } from '../../bindings/adapters/outcomes.ts';
import type { Operation, RunAddress } from '../../session/options.ts';
import type { ToolPart } from '../../session/snapshot.ts';
import type { Json } from '../http.ts';
import type { CallFacts, Outcome, Terms } from '../ledger.ts';

/** A call as a request's history has it. */
export interface ShownCall extends Pick<CallFacts, 'toolCallId' | 'name' | 'input' | 'turn' | 'step'> {
  source?: string;
  server?: string;
  /** The history says that it succeeded. */
  hasResult?: boolean;
  /** The run that made it or brought its approval. Only `otherCalls` say so, and those from history have none. */
  runId?: string;
}

/** What a request says of a call that may have waited for approval. */
export interface Decision {
  /** `closed` makes no claim about the past: the page only says that the call is no longer to run. */
  kind: 'approved' | 'denied' | 'closed';
  approvalId?: string;
  shown?: ShownCall;
  /** An earlier request brought this decision, and this one only repeats it in its history. */
  isOld?: boolean;
  /** The history went on to a new message and gives the call no outcome, so the ledger must supply one. */
  isLeftOpen?: boolean;
  /** The arguments that the user approved in place of those asked about. */
  edit?: unknown;
}

/** What the ledger knows of a call about which a request is wrong. */
export type Evidence = Operation & { approvalId?: string };

/** What the kit reads from a request's body: where it takes up the conversation, and what it says of earlier calls. */
export interface Opening {
  /** The id of the user's last message. */
  turn?: string;
  /** The turn's first message id, if it has one yet. */
  messageId?: string;
  /** How many steps the turn has had, if the history shows it. */
  steps?: number;
  /** It asks for a new answer to the user's message, or does not say that it goes on with an earlier one. */
  startsOver?: boolean;
  /** The ids of all the user's messages, oldest first. */
  turns?: string[];
  /** Those of them that the history follows with an answer. */
  answeredTurns?: string[];
  /** All the calls that the history has, oldest first. */
  calls?: ShownCall[];
  /** The calls that the page has on other branches. Missing unless the page is Runglass's. */
  otherCalls?: ShownCall[];
  /** Oldest first. */
  decisions: Decision[];
  /** By id, the history's calls, where a decision does not itself say which call it is about. */
  shown?: Map<string, ShownCall>;
  /** Calls with no result, which the agent may carry out with or without a decision. */
  openCalls: ShownCall[];
  /** The id of the approval that a native decision answers. Such a request adds a segment to the run that asked. */
  answeredApproval?: string;
}

/** Hears what a `Reader` finds in a run's events, in terms that are the same for every protocol. */
export interface Observer {
  message(messageId: unknown): void;
  step(): void;
  call(facts: CallFacts): void;
  approval(toolCallId: string | undefined, approvalId: string, terms?: Terms): void;
  /** The stream says that an approval reached the agent, perhaps by a route that is not the kit's. */
  approved(approvalId: string): void;
  result(toolCallId: string, outcome: Outcome): void;
}

/** Follows the events of one run. */
export interface Reader {
  /** Missing where the kit cannot read a protocol's calls. */
  observe?(event: Json, observer: Observer): void;
  /** The events that end the stream, as it now stands, as cancelled. */
  cancelled(): Json[];
  /** Whether a page takes the stream as it now stands for complete, though it has had no final event. */
  isWhole?(): boolean;
}

/** What an event says of how the run ends. `open` begins a response, which then needs an end of its own. */
export type Verdict = 'open' | 'finished' | 'cancelled' | { error: unknown };

export interface Dialect {
  /** Whether the request is from a client that names its runs, but has no cancel route. */
  stopsByHangingUp?(body: Json): boolean;
  /** The field of a request's body that names the thread. */
  threadField: string;
  /** Its reader does not see every call, so a call's absence from the ledger proves nothing. */
  missesCalls?: boolean;
  headers?: Record<string, string>;
  /** What follows the last event. */
  trailer?: string;
  /** An event's SSE fields, where they are more than its JSON as `data`. */
  fields?(event: Json): { event: unknown; data: unknown };
  opening(body: Json): Opening;
  /**
   * The body with the true outcomes of calls that its history has left open before a new message. Other clients than
   * Runglass do that, and cannot read a 409. Nothing if the request itself makes a claim about each of these calls.
   */
  withOutcomes?(body: Json, operations: Evidence[]): Json | undefined;
  /** The events that show a call, and its result if that is known. */
  showCall?(operation: Operation): Json[];
  reader(run: RunAddress): Reader;
  /** The event with the kit's run id in place of the agent's, since a page cancels by the id that it reads there. */
  renamed?(event: Json, runId: string): Json;
  /** For an event that reports a call as failed: that call's id, and the same event saying that it never ran. */
  asCancelled?(event: Json): [toolCallId: string, event: Json] | undefined;
  /** Whether a page takes this event for the end of the response. */
  isFinal(event: Json): boolean;
  verdict(event: Json): Verdict | undefined;
  /** The event that ends a stream with an error. */
  failed(code: string, message: string): Json;
}

export const freshOpening = (): Opening => ({ openCalls: [], decisions: [] });

/** What the model is told of a call that did not complete, in the words that the page would use. */
export const errorOf = ({ status, error }: Operation): string | undefined =>
  status === 'failed' ? error : cutOffWords({ status, outcomeUnknown: true } as ToolPart);

export const withRunId = (event: Json, runId: string): Json => (event.runId ? { ...event, runId } : event);

/** Parses a string that holds a JSON object or array. Other text stays as it is, since a tool may return anything. */
export function decoded(text: unknown): unknown {
  try {
    return typeof text === 'string' && /^\s*[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

export const turnsIn = (messages: Json[]): Pick<Opening, 'turns' | 'answeredTurns'> => ({
  turns: messages.flatMap(({ id, role }) => (role === 'user' ? id : [])),
  answeredTurns: messages.flatMap(({ id, role }, index) =>
    role === 'user' && messages[index + 1]?.role === 'assistant' ? id : [],
  ),
});
