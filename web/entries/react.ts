'use client';

export { shallowEqual, useMessage, useMessageKeys, useRun, useSelector, useSession } from '../bindings/react/hooks.ts';
export { Markdown, type MarkdownProps } from '../bindings/react/markdown.tsx';
export { ActionButton, type ActionButtonProps, Messages, type MessagesProps } from '../bindings/react/parts.tsx';
export type { SlotProps } from '../bindings/react/portals.tsx';
export { dataComponent, type ToolProps, toolComponent } from '../bindings/react/tool-component.tsx';
export { Chat, type ChatProps, Composer, Thread, type ThreadProps } from '../bindings/react/views.tsx';
