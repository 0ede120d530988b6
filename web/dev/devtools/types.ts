import type { Protocol, SessionOptions } from '../../session/options.ts';
import type { RunStatus, Snapshot, ToolStatus } from '../../session/snapshot.ts';
import type { Session, SnapshotSource, Transition, UserAction } from '../../session/types.ts';
import type { Script } from '../testing/script.ts';
import type { ScriptedProtocol } from '../testing/types.ts';

export interface DevtoolsOptions {
  /** Draws what the devtools now show: a session, or a past state, which takes no actions. */
  show?(store: SnapshotSource): void;
  /** The bundled scripts by default. */
  scripts?: readonly Script[];
  /** As a session's `tools`: the titles, labels and schemas with which a script's calls are shown. */
  tools?: SessionOptions['tools'];
  /** Further fields to hide in an exported log, such as `customer.email`. */
  redact?: readonly string[];
}

export interface PlayOptions {
  protocol?: ScriptedProtocol;
  /** Whether the run goes on after a dropped connection, and is rejoined. */
  resumable?: boolean;
  /** 0 starts it paused. */
  pauseAt?: number;
  stopAt?: number;
  dropAt?: number;
}

export interface Position {
  /** The event whose state is shown. Events count from 1, over the whole conversation. */
  event: number;
  events: number;
  status: RunStatus;
  /** False while a past state is shown. */
  live: boolean;
  /** Present if a script is playing. */
  paused?: boolean;
}

export interface Explanation {
  toolCallId: string;
  name: string;
  status: ToolStatus;
  why: string;
  steps: { event: number; from?: ToolStatus; to: ToolStatus; why: string }[];
}

export interface NextRequest {
  /** Relative to the session's URL. */
  path?: string;
  body: Record<string, unknown>;
}

/** A promise resolves once the run is paused, has ended or waits for the user. */
export interface Devtools {
  help(): void;
  scripts(): Pick<Script, 'name' | 'title' | 'prompt'>[];
  play(name: string, options?: PlayOptions): Promise<Position>;
  pause(): Position;
  resume(): Promise<Position>;
  step(events?: number): Promise<Position>;
  /** 1 is a script's own pace, and `Infinity` waits for nothing. */
  speed(factor?: number): number;
  stopAt(event: number): Promise<Position>;
  dropAt(event: number): Promise<Position>;
  /** Shows a recorded stream or an exported log. */
  feed(text: string, options?: { protocol?: Protocol }): Position;
  /** Shows the state just after that event. With the last event or with none, it shows the present. */
  goTo(event?: number): Snapshot;
  position(): Position;
  snapshot(): Snapshot;
  transitions(): Transition[];
  /** By the call's id or the tool's name. The latest call by default. */
  explain(tool?: string): Explanation;
  /** What would be posted after this message or action. Nothing is sent. */
  nextRequest(after?: string | UserAction): NextRequest | undefined;
  exportLog(): string;
  /** Makes a session on the page's own backend, records it and shows it. */
  createSession(options: SessionOptions): Session;
  /** Absent while a recording is shown. */
  readonly session: Session | undefined;
  /** The name of the script that is shown, if one is. */
  readonly script: string | undefined;
  /** Lets go of what is shown, and ends a script. It does not call `show`, so draw something else first. */
  clear(): void;
  /** The listener hears at most once a frame that `position()` may have changed. */
  subscribe(listener: () => void): () => void;
  dispose(): void;
}
