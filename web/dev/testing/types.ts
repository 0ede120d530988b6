import type { Json } from '../../server/http.ts';
import type { Route } from '../../server/routes.ts';
import type { Store } from '../../server/store.ts';
import type { FeedbackEvent, Operation, SessionOptions } from '../../session/options.ts';
import type { Script } from './script.ts';

export type ScriptedProtocol = 'ai-sdk' | 'ag-ui';

export interface BackendOptions {
  /** The bundled scripts by default. */
  scripts?: readonly Script[];
  /** Milliseconds between events: 30 by default. Tools take their time in proportion, so 0 waits for nothing. */
  pace?: number;
  /** Runs go on after a disconnect. By default they stop. */
  resumable?: boolean;
  /** Where to keep traces for `runglass review`. Nowhere by default. */
  traces?: Store | false;
  onLog?(line: string): void;
  onFeedback?(event: FeedbackEvent): unknown;
}

export interface RecordedRequest {
  route: Route;
  url: string;
  body?: Json;
  /** Missing until it is answered. */
  status?: number;
}

/** A tool call that really took effect in the scripted backend. */
export interface CarriedOutCall {
  threadId: string;
  toolCallId: string;
  name: string;
  input: unknown;
}

export interface ScriptedBackend {
  /** Takes the place of `fetch`, for any URL. */
  fetch: typeof fetch;
  /** The same, for an HTTP server. */
  handle(request: Request): Promise<Response>;
  /** Options for `createSession` that connect every route. */
  sessionOptions(protocol?: ScriptedProtocol): SessionOptions;
  readonly scripts: readonly Script[];

  pace: number;
  resumable: boolean;
  /** Events sent so far, over all runs. */
  readonly sent: number;
  readonly held: boolean;
  /**
   * Lets `after` more events through, over any number of runs, and resolves once it holds. A tool in progress waits
   * too.
   */
  hold(after?: number): Promise<void>;
  /** Lets one event through. */
  step(): Promise<void>;
  release(): void;
  /** Cuts the connection now, or after that many more events. */
  drop(after?: number): void;
  /** Resolves once no run or tool is at work. */
  idle(): Promise<void>;

  /** What a look-up would say of each call, in one thread or in all. It bars nothing. */
  ledger(threadId?: string): Promise<Operation[]>;
  /** The calls that really took effect, as the tools saw it. */
  readonly effects: readonly CarriedOutCall[];
  readonly requests: readonly RecordedRequest[];
  readonly feedback: readonly FeedbackEvent[];
  /** Such as "cancelled at event 12". */
  readonly log: readonly string[];
}
