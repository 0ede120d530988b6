// What the reader is told of a call, in place of the names that its tool has in code.
import type { Part, ToolLook, ToolPart } from '../../../session/snapshot.ts';
import { spelledText, startOf } from '../base/spelled.ts';
import type { Phrase, ThreadStrings } from './strings.ts';

const HINT_CHARACTERS = 120;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** `order_id` and `orderId` as "order id". A name with any other character stays, so that nothing odd is smoothed over. */
export function inWords(name: string): string {
  if (name.length > 100 || !/^[a-z][\w-]*$/i.test(name)) return name;
  const spaced = name.replace(/([a-z\d])([A-Z])/g, '$1 $2').replace(/[_-]+/g, ' ');
  return spaced.replace(/\b[A-Z](?=[a-z])/g, (letter) => letter.toLowerCase()).trim();
}

export const capitalised = (text: string) => text.replace(/^[a-z]/, (letter) => letter.toUpperCase());

/** An MCP tool's name begins with that of its server, as in `mcp__github__create_issue`. */
export function toolTitle({ name, title }: { name: string; title?: string }): string {
  if (title) return spelledText(title);
  return /^[\w-]+$/.test(name) ? capitalised(inWords(name.replace(/^mcp__.+?__(?=.)/, ''))) : spelledText(name);
}

export const lookOf = ({ look, status }: ToolPart): ToolLook => look ?? status;

/** In the past tense only once the call is known to have completed. */
export function toolLabel(part: ToolPart, strings: ThreadStrings): string {
  const title = toolTitle(part);
  if (part.status === 'running') return part.labels?.running ?? strings.toolAtWork(title);
  return part.status === 'completed' ? (part.labels?.done ?? strings.toolDone(title)) : title;
}

const phrases: Record<ToolLook, Phrase> = {
  input_streaming: 'toolPreparing',
  awaiting_approval: 'toolNeedsApproval',
  awaiting_input: 'toolNeedsInput',
  running: 'toolRunning',
  cancelling: 'toolCancelling',
  completed: 'toolCompleted',
  failed: 'toolFailed',
  cancelled: 'toolCancelled',
  rejected: 'toolRejected',
  empty: 'toolEmpty',
  unknown: 'toolUnknown',
  expired: 'toolExpired',
  approved: 'toolApproved',
  declining: 'toolDeclining',
  undone: 'toolUndone',
  replaced: 'toolReplaced',
};

export const isReplaced = ({ approval }: ToolPart) => approval?.requestedInput !== undefined;

export function toolStatusText(part: ToolPart, strings: ThreadStrings): string {
  const look = lookOf(part);
  return strings[look === 'declining' && isReplaced(part) ? 'toolReplacing' : phrases[look]];
}

/**
 * The hint beside a call's label: its first text argument. While a long argument grows, the hint is its size, because
 * reading the text would copy all of it on every frame.
 */
export function hintFor({ input, status }: ToolPart, strings: ThreadStrings): string {
  const fields = isRecord(input) ? Object.values(input) : [input];
  if (status === 'input_streaming') {
    const growing = fields.at(-1);
    if (Array.isArray(growing)) return strings.items(growing.length);
    if (typeof growing === 'string' && growing.length > HINT_CHARACTERS) return strings.characters(growing.length);
  }
  return startOf(fields.find((field) => typeof field === 'string') ?? '', HINT_CHARACTERS);
}

/** The calls among these parts, with those of sub-agents. */
export function callsIn(parts: readonly Part[] = []): ToolPart[] {
  return parts.flatMap((part) => (part.type === 'subagent' ? callsIn(part.parts) : part.type === 'tool' ? part : []));
}

export const wholeSeconds = (milliseconds: number) => Math.max(1, Math.round(milliseconds / 1000));
