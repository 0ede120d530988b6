// What the page asks of a contender.
import { createParser } from 'eventsource-parser';
import type { Entry, ThreadInfo } from 'runglass/threads';

/** The last word of every answer. A run ends once it is drawn. */
export const END = 'ENDOFANSWER';

export interface Stage {
  root: HTMLElement;
  fetch: typeof fetch;
  /** In the AI SDK's format. */
  messages: { id: string; role: 'user' | 'assistant'; parts: { type: 'text' | 'file'; text?: string }[] }[];
  /** The same thread, for an adapter that exports `keep(stage)`, to put it in a store before the clock starts. */
  stored?: { info: ThreadInfo; entries: Entry[] };
}

/** Fetches an answer and draws it. Resolves when its stream has ended. */
export type Send = () => Promise<unknown>;

/** The default export of an adapter. */
export type Mount = (stage: Stage) => Send | Promise<Send>;

export interface News {
  text: string;
  toolInput: string;
  done: boolean;
}

/** For renderers that have no client: reads the stream, and passes on what is new once a frame. */
export async function pump({ fetch }: Stage, draw: (news: News) => void): Promise<void> {
  let text = '';
  let toolInput = '';
  let frame = 0;
  const flush = (done: boolean) => {
    draw({ text, toolInput, done });
    text = toolInput = '';
    frame = 0;
  };
  const parser = createParser({
    onEvent({ data }) {
      if (data === '[DONE]') return;
      const event = JSON.parse(data);
      if (event.type === 'text-delta') text += event.delta;
      else if (event.type === 'tool-input-delta') toolInput += event.inputTextDelta;
    },
  });
  const decoder = new TextDecoder();
  for await (const chunk of (await fetch('/api/chat')).body ?? []) {
    parser.feed(decoder.decode(chunk, { stream: true }));
    frame ||= requestAnimationFrame(() => flush(false));
  }
  cancelAnimationFrame(frame);
  await new Promise(requestAnimationFrame);
  flush(true);
}
