export { addClassNames, type ClassNames } from '../views/dom/base/class-names.ts';
export type { Slot, SlotContext, SlotView } from '../views/dom/base/slot.ts';
export { mountAnnouncer } from '../views/dom/chat/announcer.ts';
export { type MountedChat, mountChat, mountComposer } from '../views/dom/chat/chat.ts';
export { composerToggle, type ModelPickerOptions, modelPicker, type ToggleOptions } from '../views/dom/chat/choices.ts';
export { type Command, type CommandMenuOptions, commandMenu, type Mention } from '../views/dom/chat/command-menu.ts';
export type {
  AttachmentOptions,
  ChatOptions,
  ChatPieces,
  ChatPlugin,
  Composer,
  ComposerSlotContext,
  Welcome,
} from '../views/dom/chat/context.ts';
export { type Follower, followText } from '../views/dom/chat/follow.ts';
export {
  type MountedPanel,
  type MountedShell,
  mountPopup,
  mountShell,
  mountSidebar,
  type ShellOptions,
} from '../views/dom/chat/shell.ts';
export type { ChatStrings } from '../views/dom/chat/strings.ts';
export type { AnswerView, Mounted, PartContext, ThreadOptions, ThreadPlugin } from '../views/dom/thread/context.ts';
export type { Piece, PieceContext, Pieces, StepGroup, StockName } from '../views/dom/thread/pieces.ts';
export type { ThreadStrings } from '../views/dom/thread/strings.ts';
export { mountThread } from '../views/dom/thread/thread.ts';
export { mountMarkdown } from '../views/markdown/mount.ts';
