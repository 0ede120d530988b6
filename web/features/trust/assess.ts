// How well an answer's sources cover what it says.

import type { Message, SourcePart, TextPart } from '../../session/snapshot.ts';
import type { MarkdownOptions } from '../../views/markdown/options.ts';
import { trustCore } from './bindings.ts';

export type SupportLevel = 'supported' | 'partly_supported' | 'no_source';

/** The least score from the backend that earns each level: 0.8 and 0.5 by default. */
export interface Thresholds {
  supported?: number;
  partlySupported?: number;
}

export interface Support {
  /** Absent if the answer claims nothing, or abstains. */
  level?: SupportLevel;
  claims: number;
  supported: number;
}

/** Offsets count the text that shows, less code blocks, formulas, images and markers. */
export interface TextMarks {
  size: number;
  unsupported: { start: number; end: number }[];
  anchors: { citation: number; at: number }[];
}

export type AssessedText = Pick<TextPart, 'text' | 'status' | 'citations'>;

export const sourcesOf = ({ parts }: Message): SourcePart[] => parts.filter((part) => part.type === 'source');

/** The sources that the markers of the answer's text at that index count: by default, those of its last text. */
export function citable(sources: readonly SourcePart[], textIndex = Infinity): SourcePart[] {
  const list: SourcePart[] = [];
  for (const source of sources) {
    const place = source.fromText === undefined ? -1 : list.findIndex(({ id }) => id === source.id);
    if (place < 0) list.push(source);
    else if (Number(source.fromText) <= textIndex) list[place] = source;
  }
  return list;
}

/** A backend sends a signal as a data part of that name, or in the message's metadata. */
export function signalOf({ parts, metadata }: Message, name: 'support' | 'abstention'): unknown {
  const signals = parts.flatMap((part) => (part.type === 'data' && part.name === name ? [part.data] : []));
  return signals.at(-1) ?? Object(metadata)[name];
}

export function assess(
  message: Message,
  texts: readonly AssessedText[],
  thresholds?: Thresholds,
  { dialect, limits }: MarkdownOptions = {},
): Support & { texts: TextMarks[] } {
  const sources = citable(sourcesOf(message)).map(({ id, url }) => ({ id, url }));
  const signal = signalOf(message, 'support');
  const answer = { texts, sources, signal, thresholds, dialect, depth: limits?.markdownDepth };
  const result = JSON.parse(trustCore().assess(JSON.stringify(answer)));
  if (signalOf(message, 'abstention')) delete result.level;
  return result;
}

/** The level that the views would show for a finished answer. */
export function supportOf(message: Message, thresholds?: Thresholds): Support {
  const texts = message.parts.filter((part): part is TextPart => part.type === 'text');
  const { texts: _, ...support } = assess(message, texts, thresholds);
  return support;
}
