// A stored thread as a server renders it: readable and styled, with no behaviour. The DOM view replaces it.

import type { Message, Part } from '../../session/snapshot.ts';
import type { SnapshotSource } from '../../session/types.ts';
import type { ThreadOptions } from '../../views/dom/thread/context.ts';
import { lookOf, toolLabel, toolStatusText } from '../../views/dom/thread/labels.ts';
import { marksOf } from '../../views/dom/thread/message.ts';
import { type ThreadStrings, threadStrings } from '../../views/dom/thread/strings.ts';
import { useSelector } from './hooks.ts';
import { SessionMarkdown } from './markdown.tsx';

type Settings = { strings: ThreadStrings; markdown: ThreadOptions['markdown'] };
type TranscriptProps = { session: SnapshotSource } & Pick<ThreadOptions, 'strings' | 'markdown'>;

function StoredPart({ part, isAnswer, strings, markdown }: Settings & { part: Part; isAnswer: boolean }) {
  if (part.type === 'text' && part.context === undefined) {
    if (isAnswer) return <SessionMarkdown {...markdown} className="rg-text" text={part.text} />;
    return (
      <p className="rg-bubble" dir="auto">
        {part.text}
      </p>
    );
  }
  if (part.type !== 'tool') return null;
  return (
    <div className="rg-tool" data-tool={part.name} data-status={part.status} data-look={lookOf(part)}>
      <div className="rg-card-line">
        <span className="rg-glyph" />
        <span className="rg-card-name">{toolLabel(part, strings)}</span>
        <span className="rg-card-hint" />
        <span className="rg-card-status">{toolStatusText(part, strings)}</span>
      </div>
    </div>
  );
}

function StoredMessage({ message, ...settings }: Settings & { message: Message }) {
  const { strings } = settings;
  const isAnswer = message.role === 'assistant';
  return (
    <article className={`rg-message rg-${message.role}`} aria-label={isAnswer ? strings.assistant : strings.you}>
      {isAnswer && (
        <div className="rg-author">
          {strings.assistant} <span className="rg-badge">{strings.aiMark}</span>
        </div>
      )}
      <div className="rg-parts">
        {message.parts.map((part) => (
          <StoredPart key={part.key} part={part} isAnswer={isAnswer} {...settings} />
        ))}
      </div>
      {marksOf(message, strings).map((mark) => (
        <span key={mark} className="rg-mark">
          {mark}
        </span>
      ))}
    </article>
  );
}

export function Transcript({ session, strings, markdown }: TranscriptProps) {
  const messages = useSelector(session, (snapshot) => snapshot.messages);
  const settings = { strings: { ...threadStrings, ...strings }, markdown };
  return (
    <div className="rg-root rg-thread">
      {messages.map(
        (message) => message.role !== 'system' && <StoredMessage key={message.key} message={message} {...settings} />,
      )}
    </div>
  );
}
