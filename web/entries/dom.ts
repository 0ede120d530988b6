export type { Slot, SlotContext, SlotView } from '../dom/base/slot.ts';
export { type MountedChat, mountChat, mountComposer } from '../dom/chat/chat.ts';
export type {
  AttachmentOptions,
  ChatOptions,
  ChatPlugin,
  Composer,
  ComposerSlotContext,
  Welcome,
} from '../dom/chat/context.ts';
export type { ChatStrings } from '../dom/chat/strings.ts';
export type { AnswerView, Mounted, ThreadOptions, ThreadPlugin } from '../dom/thread/context.ts';
export type { ThreadStrings } from '../dom/thread/strings.ts';
export { mountThread } from '../dom/thread/thread.ts';
export { mountMarkdown } from '../markdown/mount.ts';
