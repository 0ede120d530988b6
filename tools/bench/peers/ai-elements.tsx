// A stand-in for useChat with AI Elements, whose npm package only downloads source. It has what that is made of: Streamdown
// with its plugins, collapsible cards and a text box with state of its own. Each part is memoized.
import { getToolName, isToolUIPart, type UIMessage } from 'ai';
import { memo, useState } from 'react';
import type { Stage } from '../browser/adapter.ts';
import { MESSAGE_STYLE, ReasoningCard, ToolCard } from './cards.tsx';
import { Text } from './streamdown-rich.tsx';
import { type MessageProps, mountMessages } from './use-chat.tsx';

const Markdown = memo(Text);

const Part = memo(({ part }: { part: UIMessage['parts'][number] }) => {
  if (isToolUIPart(part))
    return <ToolCard name={getToolName(part)} status={part.state} values={[part.input, part.output]} />;
  if (part.type === 'file') return <img src={part.url} alt={part.filename} width={96} />;
  if (part.type !== 'text' && part.type !== 'reasoning') return null;
  const streaming = part.state === 'streaming';
  const text = <Markdown text={part.text} streaming={streaming} />;
  return part.type === 'text' ? text : <ReasoningCard streaming={streaming}>{text}</ReasoningCard>;
});

const Message = ({ message }: MessageProps) => (
  <div style={MESSAGE_STYLE}>
    {message.parts.map((part, index) => {
      const key = `${message.id}-${index}`;
      return <Part key={key} part={part} />;
    })}
  </div>
);

function Composer() {
  const [text, setText] = useState('');
  const style = { position: 'fixed', bottom: 0, width: 720 } as const;
  return <textarea value={text} onChange={({ target }) => setText(target.value)} style={style} />;
}

export default (stage: Stage) => mountMessages(stage, Message, <Composer />);
