import type { Snapshot } from '../../session/snapshot.ts';

const TITLE_LENGTH = 80;

/** The start of a text, on one line. */
export function asTitle(text: string): string {
  const words = text.trim().slice(0, 2 * TITLE_LENGTH);
  return [...words.replace(/\s+/g, ' ')].slice(0, TITLE_LENGTH).join('');
}

/** The first message's text, or else the name of its file. */
export function firstWords({ messages }: Snapshot): string {
  const texts = messages[0]?.parts.map((part) => {
    if (part.type === 'text') return part.text;
    return part.type === 'file' ? part.filename : undefined;
  });
  return texts?.find((text) => text && typeof text === 'string') ?? '';
}
