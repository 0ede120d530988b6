// What `runglass acp` and its page say to each other, besides the threads.

/** The names of the agent's calls. ACP has a closed set of kinds, and each call has a title of its own. */
export const KINDS = ['read', 'edit', 'delete', 'move', 'search', 'execute', 'think', 'fetch', 'switch_mode', 'other'];

export interface Option {
  optionId: string;
  name: string;
  kind: 'allow_once' | 'allow_always' | 'reject_once' | 'reject_always';
}

/** A call's output, at any time. */
export interface CallOutput {
  text?: string;
  diffs?: { path: string; oldText?: string | null; newText: string }[];
  /** The open request for permission. A page names its user's option in the body's `choices`, by this `id`. */
  question?: { id: string; options: Option[] };
}

export interface Setting {
  id: string;
  name: string;
  value: string;
  values: { value: string; name: string }[];
}

export interface SessionInfo {
  /** The mode, and whatever else the agent lets a user choose. */
  settings: Setting[];
  commands: { name: string; description: string; hint?: string }[];
  usage?: { used: number; size: number; cost?: { amount: number; currency: string } | null };
}

export interface EarlierSession {
  sessionId: string;
  title?: string | null;
  updatedAt?: string | null;
}

/** One input of a thread's reducer, with its bytes in base64. */
export type FeedEntry = { threadId: string } & (
  | { options: Record<string, unknown> }
  | { now: number; action: unknown }
  | { now: number; request: number; bytes: string }
);

export interface News {
  agent: { name: string; folder: string; hasSessions: boolean };
  /** Where the next poll goes on. */
  cursor: number;
  entries: FeedEntry[];
  /** The threads that the console shows. */
  threadIds: string[];
  session?: SessionInfo;
}
