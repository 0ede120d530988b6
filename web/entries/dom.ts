export type { Slot, SlotContext, SlotView } from '../views/dom/base/slot.ts';
export { type MountedChat, mountChat, mountComposer } from '../views/dom/chat/chat.ts';
export type {
  AttachmentOptions,
  ChatOptions,
  ChatPlugin,
  Composer,
  ComposerSlotContext,
  Welcome,
} from '../views/dom/chat/context.ts';
export type { ChatStrings } from '../views/dom/chat/strings.ts';
export type { AnswerView, Mounted, ThreadOptions, ThreadPlugin } from '../views/dom/thread/context.ts';
export type { Piece, PieceContext, Pieces, StepGroup, StockName } from '../views/dom/thread/pieces.ts';
export type { ThreadStrings } from '../views/dom/thread/strings.ts';
export { mountThread } from '../views/dom/thread/thread.ts';
export { mountMarkdown } from '../views/markdown/mount.ts';
