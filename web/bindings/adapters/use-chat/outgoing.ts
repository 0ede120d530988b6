// What an app hands to `sendMessage`, as the content of a session's action.
import type { FileUIPart, UIMessage } from 'ai';
import type { Attachment, PartOrder } from '../../../session/types.ts';
import type { ChatActions } from './types.ts';

export type Outgoing<UI extends UIMessage> = NonNullable<Parameters<ChatActions<UI>['sendMessage']>[0]>;

export interface Content {
  text: string;
  /** Absent if the app named none, so that an edit keeps the original's. */
  files?: Attachment[];
  parts: PartOrder;
}

/** `files` are the message's own, once a `FileList` has been read. */
export function contentOf<UI extends UIMessage>(message: Outgoing<UI>, files?: FileUIPart[]): Content {
  const { text, role = 'user', parts: given } = message as Partial<UIMessage> & { text?: string };
  const parts = given ?? [...(files ?? []), { type: 'text' as const, text: text ?? '' }];
  if (role !== 'user' || parts.some(({ type }) => type !== 'text' && type !== 'file')) {
    throw new TypeError("Runglass: sendMessage takes a user's text and files. Add other messages with setMessages.");
  }
  return {
    text: parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n\n'),
    files: given || files ? parts.filter((part) => part.type === 'file') : undefined,
    parts: parts.map((part) => (part.type === 'text' ? part : {})),
  };
}
