'use client';

export type { CreateUIMessage, UIMessage } from 'ai';
export { useChat } from '../adapters/use-chat/hook.ts';
export type { UseChatHelpers, UseChatOptions } from '../adapters/use-chat/types.ts';
