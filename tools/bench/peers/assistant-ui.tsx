// Its published primitives on its AI SDK runtime, throttled like useChat, with its Streamdown text and no action bars.
import {
  AssistantRuntimeProvider,
  ComposerPrimitive,
  MessagePrimitive,
  type ReasoningMessagePartComponent,
  ThreadPrimitive,
  type ToolCallMessagePartComponent,
} from '@assistant-ui/react';
import { useChatRuntime } from '@assistant-ui/react-ai-sdk';
import { StreamdownTextPrimitive } from '@assistant-ui/react-streamdown';
import { DefaultChatTransport } from 'ai';
import { useEffect } from 'react';
import { createRoot } from 'react-dom/client';
import type { Send, Stage } from '../browser/adapter.ts';
import { MESSAGE_STYLE, ReasoningCard, ToolCard } from './cards.tsx';
import { plugins } from './streamdown-rich.tsx';

const Text = () => <StreamdownTextPrimitive plugins={plugins} controls={false} lineNumbers={false} />;

const Reasoning: ReasoningMessagePartComponent = ({ status }) => (
  <ReasoningCard streaming={status.type === 'running'}>
    <Text />
  </ReasoningCard>
);

const Fallback: ToolCallMessagePartComponent = ({ toolName, status, args, result }) => (
  <ToolCard name={toolName} status={status.type} values={[args, result]} />
);

const answerParts = { Text, Reasoning, tools: { Fallback } };

const Message = ({ isAnswer }: { isAnswer: boolean }) => (
  <MessagePrimitive.Root style={MESSAGE_STYLE}>
    <MessagePrimitive.Parts components={isAnswer ? answerParts : undefined} />
  </MessagePrimitive.Root>
);

const thread = (
  <ThreadPrimitive.Root style={{ height: '100vh', display: 'flex', flexDirection: 'column' }}>
    <ThreadPrimitive.Viewport style={{ flex: 1, overflowY: 'auto' }}>
      <ThreadPrimitive.Messages>
        {({ message }) => <Message isAnswer={message.role === 'assistant'} />}
      </ThreadPrimitive.Messages>
    </ThreadPrimitive.Viewport>
    <ComposerPrimitive.Root>
      <ComposerPrimitive.Input style={{ width: '100%' }} />
    </ComposerPrimitive.Root>
  </ThreadPrimitive.Root>
);

export default function mount({ root, fetch, messages }: Stage): Promise<Send> {
  const transport = new DefaultChatTransport({ fetch });
  let onFinish = () => {};
  return new Promise((resolve) => {
    function Chat() {
      const options = { transport, messages, throttle: 50, onError: reportError, onFinish: () => onFinish() };
      const runtime = useChatRuntime(options);
      useEffect(() => {
        resolve(
          () =>
            new Promise<void>((finish) => {
              onFinish = finish;
              runtime.thread.append('Question');
            }),
        );
      }, [runtime]);
      return <AssistantRuntimeProvider runtime={runtime}>{thread}</AssistantRuntimeProvider>;
    }
    createRoot(root).render(<Chat />);
  });
}
