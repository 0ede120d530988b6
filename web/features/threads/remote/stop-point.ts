// Stop freezes the text at once, though the server hears of it a round trip later. So a Stop says how much text its
// device showed. The device shows no more than that meanwhile, and the server ends the text there.
import type { Message, Part, TextPart } from '../../../session/snapshot.ts';
import type { StopPoint } from './contract.ts';

const isProse = (part: Part): part is TextPart => part.type === 'text' || part.type === 'reasoning';

const lengthsIn = (parts: readonly Part[]): [number, number][] =>
  parts.flatMap((part) => {
    if (part.type === 'subagent') return lengthsIn(part.parts);
    return isProse(part) ? [[part.key, part.text.length]] : [];
  });

export const stopPointOf = (last?: Message): StopPoint => Object.fromEntries(lengthsIn(last?.parts ?? []));

function cutParts(parts: readonly Part[], point: StopPoint): Part[] {
  return parts.flatMap((part): Part | [] => {
    if (part.type === 'subagent') return { ...part, parts: cutParts(part.parts, point) };
    if (!isProse(part) || part.text.length === point[part.key]) return part;
    return part.key in point ? { ...part, text: part.text.slice(0, point[part.key]) } : [];
  });
}

export function cutAt(point: StopPoint, messages: readonly Message[]): readonly Message[] {
  const last = messages.at(-1);
  if (last?.role !== 'assistant' || last.status !== 'streaming') return messages;
  const parts = cutParts(last.parts, point);
  return [...messages.slice(0, -1), ...(parts.length > 0 ? [{ ...last, parts }] : [])];
}
