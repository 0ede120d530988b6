// Adds to the model's stream what the page draws beside the text: sources, memories and an abstention.
import { isToolUIPart, type UIMessage, type UIMessageChunk } from 'ai';
import { NOTES_URL } from '../../../web/examples/notes/contract.ts';
import type { CitableNote } from './notes.ts';

/** A note becomes a source when the text cites it, but only if a tool has shown it to the model. */
export function withSignals(history: UIMessage[]): TransformStream<UIMessageChunk, UIMessageChunk> {
  const seen = new Map<string, CitableNote>();
  // An answer that goes on has its earlier sources already.
  const cited = new Set(history.at(-1)?.parts.flatMap((part) => (part.type === 'source-url' ? part.sourceId : [])));
  let text = '';

  function noteOutput(output: unknown): void {
    for (const note of Object(output).notes ?? [output]) if (note?.label) seen.set(note.label, note);
  }
  for (const part of history.flatMap(({ parts }) => parts)) if (isToolUIPart(part)) noteOutput(part.output);

  function* signalsAfter(chunk: UIMessageChunk): Generator<UIMessageChunk> {
    if (chunk.type === 'tool-output-available') {
      const { used, reason } = Object(chunk.output);
      noteOutput(chunk.output);
      if (used?.length > 0) yield { type: 'data-memory', data: chunk.output };
      if (reason) yield { type: 'data-abstention', data: chunk.output };
    }
    if (chunk.type !== 'text-delta') return;
    // A marker may be cut in two, so the text since the last bracket is read again.
    text = (/\[[^[\]]*$/.exec(text)?.[0] ?? '') + chunk.delta;
    for (const [label] of text.matchAll(/N\d+(?=[,\]])/g)) {
      const note = seen.get(label);
      if (!note || cited.has(label)) continue;
      cited.add(label);
      yield { type: 'source-url', sourceId: label, title: note.title, url: NOTES_URL + note.id };
    }
  }

  return new TransformStream({
    transform(chunk, controller) {
      for (const next of [chunk, ...signalsAfter(chunk)]) controller.enqueue(next);
    },
  });
}
