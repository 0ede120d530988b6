// Writes actions as JSON for the core. A page may hand over any value, so where one cannot go, the core is told why.
import { messageOf } from './errors.ts';
import type { Fields } from './json-patch.ts';
import { eachMark } from './json-text.ts';
import type { Effect } from './types.ts';

/** The core reads JSON to a depth of 1,024. An action or a stored entry wraps each value in a few more levels. */
const DEPTH_MAX = 1000;
/** A result is copied into every later request. These leave room for that within the default memory limit. */
const RESULT_LENGTH_MAX = 128 * 2 ** 20;
const RESULT_VALUES_MAX = 2_000_000;
const FACT_LENGTH_MAX = 4096;

type Written = { json: string; fault?: undefined } | { fault: string };

function write(value: unknown, isResult: boolean): Written {
  let json: string;
  try {
    json = JSON.stringify(value) ?? 'null';
  } catch (error) {
    return { fault: error instanceof RangeError ? 'too large or nested too deeply' : `not JSON: ${messageOf(error)}` };
  }
  if (json.length < 2 * DEPTH_MAX) return { json };
  let deepest = 0;
  let values = 1;
  eachMark(json, (mark, _, depth) => {
    deepest = Math.max(deepest, depth);
    if (mark === ',' || mark === '[' || mark === '{') values++;
  });
  if (deepest > DEPTH_MAX) return { fault: 'nested too deeply' };
  return isResult && (json.length > RESULT_LENGTH_MAX || values > RESULT_VALUES_MAX)
    ? { fault: 'too large' }
    : { json };
}

function orNote(value: unknown, note: string): unknown {
  // A reply nests a value up to four levels deep. It is tested at that depth, so that the whole reply passes too.
  const { fault } = write([[[[value]]]], true);
  return fault ? `${note} ${fault}${fault.endsWith('.') ? '' : '.'}` : value;
}

const RESULT_NOTE = 'The tool ran, but its result is';

/** The members that are short and simple, which are the ones that say what happened. */
function factsOf(value: unknown): Fields {
  const isFact = (member: unknown) =>
    typeof member === 'string'
      ? member.length <= FACT_LENGTH_MAX
      : typeof member === 'number' || typeof member === 'boolean';
  return Object.fromEntries(Object.entries(Object(value)).filter(([, member]) => isFact(member)));
}

/** What the backend says of a call. Its status still counts, whatever else cannot be read. */
function readableOperation(operation: unknown): Fields {
  const { input, output, error } = Object(operation);
  return {
    ...factsOf(operation),
    input: orNote(input, 'The input is'),
    output: orNote(output, RESULT_NOTE),
    error: orNote(error, 'The error is'),
  };
}

/** The reply, with a note in place of each value that cannot be written. The statuses that it reports are kept. */
function readableValue(value: unknown, effect: Effect['type'] | undefined): unknown {
  if (effect === 'runTool') return orNote(value, RESULT_NOTE);
  if (effect === 'lookup') return readableOperation(value);
  if (effect !== 'cancel') return undefined;
  const { operations } = Object(value);
  return { ...factsOf(value), operations: Array.isArray(operations) ? operations.map(readableOperation) : undefined };
}

/** Simpler versions of an action that cannot be written as JSON, starting with the one that loses least. */
function* standIns(action: Fields, fault: string, effect: Effect['type'] | undefined): Generator<Fields> {
  const { type, id, error } = action;
  const reported = { ...factsOf(action), error: error === undefined ? undefined : messageOf(error) };
  if (type === 'reply' && effect !== 'call') yield { ...reported, value: readableValue(action.value, effect) };
  if (type === 'reply') yield { type, id, error: `The answer is ${fault}` };
  if (type === 'response' || type === 'end' || type === 'loading') yield reported;
  yield { type: typeof type === 'string' ? type : '', unusable: `it is ${fault}` };
}

/** Gives the action that the core is to get, and its text. `effect` is the type of the effect that it answers. */
export function writeAction(action: unknown, effect?: Effect['type']): [action: unknown, json: string] {
  const fields: Fields = Object(action);
  const written = write(action, fields.type === 'reply');
  if (written.fault === undefined) return [action, written.json];
  for (const standIn of standIns(fields, written.fault, effect)) {
    const rewritten = write(standIn, fields.type === 'reply');
    if (rewritten.fault === undefined) return [standIn, rewritten.json];
  }
  return [null, 'null'];
}
