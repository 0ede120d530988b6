'use client';

export { shallowEqual, useMessage, useMessageKeys, useRun, useSelector, useSession } from '../react/hooks.ts';
export { Markdown, type MarkdownProps } from '../react/markdown.tsx';
export { ActionButton, type ActionButtonProps, Messages, type MessagesProps } from '../react/parts.tsx';
export type { SlotProps } from '../react/portals.tsx';
export { dataComponent, type ToolProps, toolComponent } from '../react/tool-component.tsx';
export { Chat, type ChatProps, Composer, Thread, type ThreadProps } from '../react/views.tsx';
