import type { Snapshot } from '../../../session/snapshot.ts';
import type { SendOptions, Store } from '../../../session/types.ts';
import type { Slot, SlotContext } from '../base/slot.ts';
import { type Context, createContext, type ThreadOptions, type ThreadPlugin } from '../thread/context.ts';
import { type ChatStrings, chatStrings } from './strings.ts';

export interface Composer {
  /** The draft. */
  text: string;
  attach(files: Iterable<File>): void;
  focus(): void;
}

export interface ComposerSlotContext extends SlotContext {
  composer: Composer;
}

export interface ChatPlugin extends ThreadPlugin {
  /** Beside the composer's buttons. */
  composerActions?: Slot<Snapshot, ComposerSlotContext>;
  /** Right above the composer. */
  composerHeader?: Slot<Snapshot, ComposerSlotContext>;
}

export interface Welcome {
  can?: readonly string[];
  willNot?: readonly string[];
}

export interface AttachmentOptions {
  /** As on a file input: `image/*,.pdf`. Anything by default. */
  accept?: string;
  /** For each file. 10 MiB by default. */
  maxBytes?: number;
  /** For each message. 10 by default. */
  maxFiles?: number;
  /** Stores a file and gives its URL. Without it, files go in the request. */
  upload?(file: File, context: { signal: AbortSignal }): Promise<string>;
}

export interface ChatOptions extends ThreadOptions {
  strings?: Partial<ChatStrings>;
  plugins?: readonly ChatPlugin[];
  /** What an empty thread says about the assistant. */
  welcome?: Welcome;
  /** Prompts for an empty thread, or a function that is asked whenever the agent comes to rest. */
  suggestions?: readonly string[] | ((snapshot: Snapshot) => readonly string[]);
  /** False takes the feature away. */
  attachments?: AttachmentOptions | false;
  whenWorking?: SendOptions['whenWorking'];
  /** Where unsent text is kept, by thread id: `sessionStorage` by default, or nowhere. */
  drafts?: Pick<Storage, 'getItem' | 'setItem' | 'removeItem'> | false;
}

export interface ChatContext extends Context {
  readonly options: ChatOptions;
  readonly strings: ChatStrings;
}

export function createChatContext(store: Store, options: ChatOptions, root: HTMLElement): ChatContext {
  const context = createContext(store, options, root);
  return Object.assign(context, { options, strings: { ...chatStrings, ...context.strings } });
}
