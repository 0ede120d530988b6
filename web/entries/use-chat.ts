'use client';

export type { CreateUIMessage, UIMessage } from 'ai';
export { useChat } from '../bindings/adapters/use-chat/hook.ts';
export type { UseChatHelpers, UseChatOptions } from '../bindings/adapters/use-chat/types.ts';
