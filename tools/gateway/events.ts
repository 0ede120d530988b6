// Reads the body of an upstream's response, as server-sent events or as a JSON value on each line.
import { createParser, type EventSourceMessage } from 'eventsource-parser';

export type Frame = Pick<EventSourceMessage, 'event' | 'data'>;

const FRAME_LENGTH_MAX = 32 * 2 ** 20;

interface Framing {
  feed(text: string): void;
  end?(): void;
}

function lineFraming(onEvent: (frame: Frame) => void): Framing {
  let rest = '';
  function feed(text: string): void {
    const lines = text.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    for (const data of lines) if (data.trim()) onEvent({ data });
  }
  return { feed, end: () => feed('\n') };
}

/** As in a page, the first character tells the framing, since servers often get `Content-Type` wrong. */
export async function* framesIn(body: AsyncIterable<Uint8Array>): AsyncGenerator<Frame> {
  const decoder = new TextDecoder();
  const frames: Frame[] = [];
  const onEvent = (frame: Frame) => void frames.push(frame);
  let framing: Framing | undefined;
  let unframed = 0;
  for await (const chunk of body) {
    const text = decoder.decode(chunk, { stream: true });
    if (!framing && !text.trim()) continue;
    framing ??= text.trimStart().startsWith('{') ? lineFraming(onEvent) : createParser({ onEvent });
    framing.feed(text);
    unframed = frames.length > 0 ? 0 : unframed + text.length;
    if (unframed > FRAME_LENGTH_MAX) throw new Error('an event is larger than 32 MiB');
    yield* frames.splice(0);
  }
  framing?.end?.();
  yield* frames;
}
