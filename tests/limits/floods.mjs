// Streams that would go on past a default limit for ever: `opening` comes once, and then `more(n)` for each n.
import { sse } from '../support/wire.mjs';

export const MIB = 2 ** 20;
const letters = 'x'.repeat(MIB / 16);
const text = (delta) => sse({ type: 'text-delta', id: '0', delta });
const args = (inputTextDelta) => sse({ type: 'tool-input-delta', toolCallId: 'a', inputTextDelta });
const token = (sequence, text) => `${JSON.stringify({ type: 'token', sequence, text })}\n`;

/** How each protocol's answer begins, and how it ends. */
export const openings = {
  'ai-sdk': sse({ type: 'start' }, { type: 'text-start', id: '0' }) + text('Kept'),
  native: token(1, 'Kept'),
};
export const endings = { 'ai-sdk': sse({ type: 'finish' }), native: '{"type":"done"}\n' };
export { text };

const call = (start) => sse({ type: 'tool-input-start', toolCallId: 'a', toolName: 'write' }) + args(start);
const flood = (code, mebibytes, more, opening = '') => ({ protocol: 'ai-sdk', code, mebibytes, more, opening });
const native = (...given) => ({ ...flood(...given), protocol: 'native' });

/** `mebibytes` is the most that may be read before the refusal. */
export const floods = {
  'an event on one line': flood('event_too_large', 33, () => letters, 'data: '),
  'an event of many lines': flood('event_too_large', 33, () => `data: ${letters}\n`),
  'a comment': flood('event_too_large', 33, () => letters, ': '),
  'a line of NDJSON': native('event_too_large', 33, () => letters),
  'a text': flood('text_too_large', 17, () => text(letters)),
  "a call's arguments": flood('input_too_large', 17, () => args(letters), call('{"a":"')),
  'nesting in an event': flood('json_too_deep', 3, () => `data: ${'['.repeat(MIB)}\n\n`),
  'nesting in arguments': flood('json_too_deep', 1, () => args('{"a":['), call('')),
  'values in an event': flood(
    'too_many_values',
    61,
    () => `data: {"type":"data-a","data":[${'0,'.repeat(15 * MIB)}0]}\n\n`,
  ),
  'values in arguments': flood('too_many_values', 5, () => args('0,'.repeat(MIB / 32)), call('[')),
  'values in one piece of arguments': flood('too_many_values', 31, () => args('0,'.repeat(7 * MIB)), call('[')),
  'events after a gap': native('too_many_held_events', 1, (n) => token(n + 3, 'x')),
  'large events after a gap': native('too_many_held_events', 35, (n) => token(n + 3, letters.repeat(16))),
};
