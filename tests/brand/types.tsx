// Checked by `tsc`, and never run. Each line fails to compile if a public type loses what it promises.
import { createRef } from 'react';
import { createSession, type Part, type ToolPart } from 'runglass';
import { Chat, Composer, type ComposerHandle, toolComponent, useSelector } from 'runglass/react';
import { de } from 'runglass/strings';
import { z } from 'zod';

export const text = (part: Extract<Part, { type: 'text' }>): string => part.text;
export const total = (part: ToolPart<{ id: string }, { euros: number }>) => part.output?.euros.toFixed(2);

const session = createSession<{ mood: string }>({
  url: '/',
  onFinish: ({ message }) => message?.metadata?.mood.trim(),
});
// @ts-expect-error A mood is a text.
void session.send('Hello', { metadata: { mood: 1 } });

const order = { input: z.object({ id: z.string() }), output: z.object({ euros: z.number() }) };
const Order = toolComponent(order, ({ output }) => output?.euros.toFixed(2));

export function Page() {
  const mood: string | undefined = useSelector(session, ({ messages }) => messages[0]?.metadata?.mood);
  return (
    <>
      <Chat
        session={session}
        strings={de}
        toolCards={{ order: Order }}
        components={{ Avatar: ({ message }) => message.metadata?.mood }}
      />
      <Composer session={session} ref={createRef<ComposerHandle>()} suggestions={mood ? [mood] : []} />
    </>
  );
}
