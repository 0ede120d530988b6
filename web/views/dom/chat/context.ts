import type { Snapshot } from '../../../session/snapshot.ts';
import type { SendOptions, SnapshotSource } from '../../../session/types.ts';
import type { Slot, SlotContext } from '../base/slot.ts';
import { type Context, createContext, type ThreadOptions, type ThreadPlugin } from '../thread/context.ts';
import type { Piece, Pieces } from '../thread/pieces.ts';
import type { Draft } from './draft.ts';
import type { DraftStorage } from './draft-storage.ts';
import { type ChatStrings, chatStrings } from './strings.ts';

export interface Composer {
  /** The draft. */
  text: string;
  attach(files: Iterable<File>): void;
  focus(): void;
  /** Sends the draft, once its files are attached. */
  submit(): void;
}

export interface ComposerSlotContext extends SlotContext {
  composer: Composer;
}

export interface ComposerToolContext<Settings> extends ComposerSlotContext {
  strings: ChatStrings;
  field: HTMLTextAreaElement;
  draft: Draft;
  storage: DraftStorage | undefined;
  /** The plugin's, as the page last gave them. */
  settings(): Settings;
}

export interface ComposerTool {
  /** Goes in the row below the text. */
  control?: HTMLElement;
  /** Goes right above the composer. */
  popup?: HTMLElement;
  /** Fields for the body of every turn. */
  fields?(): Record<string, unknown>;
  /** Fields for the body of the turn that sends the draft. */
  sent?(): Record<string, unknown> | undefined;
  /** The settings may have changed. */
  update?(): void;
  dispose?(): void;
}

export interface ChatPlugin<Settings = unknown> extends ThreadPlugin {
  /** What may change while the chat stays as it is. */
  settings?: Settings;
  /** How the model picker, the toggles and the command menu join the composer. */
  composerTool?(context: ComposerToolContext<Settings>): ComposerTool;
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

export interface ChatPieces extends Pieces {
  /** What an empty thread shows. */
  welcome?: Piece<Welcome>;
  /** The box round the text. Its stock parts are `input`, `attach`, `files`, `tools` and `send`. */
  composer?: Piece<Snapshot>;
  attach?: Piece<Snapshot>;
  /** The files that wait to be sent. */
  files?: Piece<Snapshot>;
  /** Send or Stop, and Queue. */
  send?: Piece<Snapshot>;
  queue?: Piece<Snapshot>;
  suggestions?: Piece<readonly string[]>;
}

export interface ChatOptions extends ThreadOptions {
  pieces?: ChatPieces;
  strings?: Partial<ChatStrings> & ThreadOptions['strings'];
  plugins?: readonly ChatPlugin[];
  /** What an empty thread says about the assistant. */
  welcome?: Welcome;
  /** Prompts for an empty thread, or a function that is asked whenever the agent comes to rest. */
  suggestions?: readonly string[] | ((snapshot: Snapshot) => readonly string[]);
  /** False takes the feature away. */
  attachments?: AttachmentOptions | false;
  whenWorking?: SendOptions['whenWorking'];
  /** Where what is unsent is kept, by thread id: `sessionStorage` by default, or nowhere. */
  drafts?: DraftStorage;
}

export interface ComposerContext extends SlotContext {
  readonly options: ChatOptions;
  readonly strings: ChatStrings;
  /** Fields for the body of the turn that sends the draft. */
  draftFields?(): Record<string, unknown>;
  onSend?(): void;
}

export interface ChatContext extends Context, Omit<ComposerContext, keyof Context> {
  readonly options: ChatOptions;
  readonly strings: ChatStrings;
  /** The options as the page last gave them, for those that may change while the chat stays as it is. */
  latest: ChatOptions;
}

export function createChatContext(store: SnapshotSource, options: ChatOptions, root: HTMLElement): ChatContext {
  const context = createContext(store, options, root);
  return Object.assign(context, { latest: options, strings: { ...chatStrings, ...context.strings } });
}
