// The format of a script, and the check that a file keeps to it.
import { isObject } from '../../server/http.ts';
import type { Risk } from '../../session/snapshot.ts';

/** Markdown. In an array, each item is a line. */
export type Text = string | string[];

export interface ScriptCall {
  name: string;
  input: Record<string, unknown>;
  output?: unknown;
  /** Makes the call fail with this message. */
  error?: string;
  /** Irreversible by default. Only a `read` is run again after an unknown outcome. */
  risk?: Risk;
  approval?: boolean;
  /** What the agent does, in place of the rest of the script, if the user declines. */
  ifDeclined?: ScriptStep[];
  /** How long the tool takes at the default pace. */
  durationMs?: number;
  /** False for a tool that has its effect at once, and that a cancel cannot take back. */
  stoppable?: boolean;
  /** Outputs that come before the final one. AI SDK only. */
  preliminary?: unknown[];
  /** A fixed call id, to play a server that reuses them. */
  id?: string;
}

export interface ScriptStep {
  reasoning?: Text;
  /** AG-UI only. */
  subagent?: { name: string; description?: string; text: Text };
  data?: { name: string; value: Record<string, unknown> }[];
  /** `{{field}}` is that field of the last call's input. */
  text?: Text;
  /** A marker such as `[2]` in the text counts these. A passage is AG-UI only. */
  sources?: { url: string; title?: string; passage?: string }[];
  calls?: ScriptCall[];
  /** Cuts the connection after this many words of the text. A retry gets through. */
  dropAfterWords?: number;
}

export interface Script {
  name: string;
  title: string;
  prompt: string;
  description?: string;
  steps: ScriptStep[];
  usage?: { inputTokens: number; outputTokens: number };
}

export class ScriptError extends Error {}

type Check = (value: unknown, path: string) => void;

const must =
  (holds: (value: unknown) => boolean, expected: string): Check =>
  (value, path) => {
    if (!holds(value)) throw new ScriptError(`${path || 'the script'} must be ${expected}.`);
  };

const anything: Check = () => {};
const object = must(isObject, 'an object');
const words = must((value) => typeof value === 'string' && value.trim() !== '', 'a string that is not empty');
const flag = must((value) => typeof value === 'boolean', 'true or false');
const count = must((value) => Number.isSafeInteger(value) && Number(value) >= 0, 'a whole number from 0');
const text = must(
  (value) => [value].flat().every((line) => typeof line === 'string') && [value].flat().join('').trim() !== '',
  'a string, or an array of lines, that is not empty',
);
const risk = must(
  (value) => ['read', 'reversible', 'irreversible'].includes(value as string),
  '"read", "reversible" or "irreversible"',
);

const listOf =
  (item: Check): Check =>
  (value, path) => {
    must((list) => Array.isArray(list) && list.length > 0, 'an array that is not empty')(value, path);
    for (const [index, entry] of (value as unknown[]).entries()) item(entry, `${path}[${index}]`);
  };

const shape =
  (required: Record<string, Check>, optional: Record<string, Check>): Check =>
  (value, path) => {
    object(value, path);
    const fields = value as Record<string, unknown>;
    const checks = { ...required, ...optional };
    const pathOf = (name: string) => (path ? `${path}.${name}` : name);
    const stray = Object.keys(fields).find((name) => !Object.hasOwn(checks, name));
    if (stray !== undefined) {
      const known = Object.keys(checks).join(', ');
      throw new ScriptError(`${JSON.stringify(pathOf(stray))} is not a field. The fields here are ${known}.`);
    }
    for (const [name, check] of Object.entries(checks)) {
      if (fields[name] !== undefined) check(fields[name], pathOf(name));
      else if (name in required) throw new ScriptError(`${pathOf(name)} is missing.`);
    }
  };

const call: Check = (value, path) => {
  shape(
    { name: words, input: object },
    {
      output: anything,
      error: words,
      risk,
      approval: flag,
      ifDeclined: listOf(step),
      durationMs: count,
      stoppable: flag,
      preliminary: listOf(anything),
      id: words,
    },
  )(value, path);
  const { output, error, approval, ifDeclined } = value as ScriptCall;
  if ((output === undefined) === (error === undefined)) throw new ScriptError(`${path} needs either output or error.`);
  if (ifDeclined && !approval) throw new ScriptError(`${path}.ifDeclined needs "approval": true.`);
};

const step: Check = (value, path) => {
  shape(
    {},
    {
      reasoning: text,
      subagent: shape({ name: words, text }, { description: words }),
      data: listOf(shape({ name: words, value: object }, {})),
      text,
      sources: listOf(shape({ url: words }, { title: words, passage: words })),
      calls: listOf(call),
      dropAfterWords: count,
    },
  )(value, path);
  const { text: said, calls = [], dropAfterWords } = value as ScriptStep;
  if (!said && calls.length === 0) throw new ScriptError(`${path} needs text or calls.`);
  if (dropAfterWords === 0 || Number(dropAfterWords) > wordsOf(joined(said ?? '')).length) {
    throw new ScriptError(`${path}.dropAfterWords must be from 1 to the number of words in its text.`);
  }
  const ids = calls.flatMap(({ id }) => id ?? []);
  if (new Set(ids).size < ids.length) throw new ScriptError(`${path}.calls has one id twice.`);
};

const script = shape(
  { name: words, title: words, prompt: words, steps: listOf(step) },
  { description: words, usage: shape({ inputTokens: count, outputTokens: count }, {}) },
);

/** Checks parsed JSON. A `ScriptError` names `source` and the field at fault. */
export function parseScript(value: unknown, source = 'Script'): Script {
  try {
    script(value, '');
    return value as Script;
  } catch (error) {
    throw error instanceof ScriptError ? new ScriptError(`${source}: ${error.message}`) : error;
  }
}

export const joined = (text: Text): string => [text].flat().join('\n');

/** Each word with the space before it. Text without spaces is cut into short pieces. */
export const wordsOf = (text: string): string[] => text.match(/\s*\S{1,24}|\s+/gu) ?? [];
