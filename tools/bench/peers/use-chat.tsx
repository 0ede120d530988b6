// The AI SDK's useChat as its docs tune it: throttled, with memoized messages.
import { useChat } from '@ai-sdk/react';
import { DefaultChatTransport, type UIMessage } from 'ai';
import { type ComponentType, memo, useEffect } from 'react';
import { createRoot } from 'react-dom/client';
import type { Send, Stage } from '../browser/adapter.ts';

export interface TextProps {
  text: string;
  streaming: boolean;
}

export function mountUseChat({ root, fetch, messages: history }: Stage, Text: ComponentType<TextProps>): Promise<Send> {
  const transport = new DefaultChatTransport({ fetch });
  const Message = memo(({ message, streaming }: { message: UIMessage; streaming: boolean }) => (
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

  return new Promise((resolve) => {
    function Thread() {
      const options = { transport, messages: history, throttle: 50, onError: reportError };
      const { messages, status, sendMessage } = useChat<UIMessage>(options);
      useEffect(() => resolve(() => sendMessage({ text: 'Question' })), [sendMessage]);
      return messages.map((message) => (
        <Message key={message.id} message={message} streaming={status === 'streaming' && message === messages.at(-1)} />
      ));
    }
    createRoot(root).render(<Thread />);
  });
}
