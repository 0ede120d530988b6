// The AI SDK's useChat as its docs tune it: throttled, with memoized messages.
import { useChat } from '@ai-sdk/react';
import { DefaultChatTransport, type UIMessage } from 'ai';
import { type ComponentType, memo, type ReactNode, useEffect } from 'react';
import { createRoot } from 'react-dom/client';
import type { Send, Stage } from '../browser/adapter.ts';

export interface TextProps {
  text: string;
  streaming: boolean;
}

export interface MessageProps {
  message: UIMessage;
  streaming: boolean;
}

/** With only the text of each message, and a count for a tool's arguments. */
export function mountUseChat(stage: Stage, Text: ComponentType<TextProps>): Promise<Send> {
  return mountMessages(stage, ({ message, streaming }) => (
    <div>
      {message.parts.map((part, index) => {
        const key = `${message.id}-${index}`;
        if (part.type === 'tool-write') {
          return <p key={key}>{(part.input as { content?: string })?.content?.length ?? 0} characters</p>;
        }
        if (part.type !== 'text') return null;
        if (message.role === 'user') return <p key={key}>{part.text}</p>;
        return <Text key={key} text={part.text} streaming={streaming} />;
      })}
    </div>
  ));
}

export function mountMessages(stage: Stage, View: ComponentType<MessageProps>, composer?: ReactNode): Promise<Send> {
  const { root, fetch, messages: history } = stage;
  const transport = new DefaultChatTransport({ fetch });
  const Message = memo(View);
  return new Promise((resolve) => {
    function Thread() {
      const options = { transport, messages: history, throttle: 50, onError: reportError };
      const { messages, status, sendMessage } = useChat<UIMessage>(options);
      useEffect(() => resolve(() => sendMessage({ text: 'Question' })), [sendMessage]);
      return messages.map((message) => (
        <Message key={message.id} message={message} streaming={status === 'streaming' && message === messages.at(-1)} />
      ));
    }
    createRoot(root).render(
      <>
        <Thread />
        {composer}
      </>,
    );
  });
}
