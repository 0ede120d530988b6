// Which script answers a request.
import { HttpError } from '../../server/http.ts';
import type { Risk } from '../../session/snapshot.ts';
import { type Script, ScriptError, type ScriptStep } from './script.ts';

/** Case, spacing and punctuation do not matter, as people type prompts by hand. */
const loosely = (text: string) =>
  text
    .toLowerCase()
    .replace(/[\s\p{P}]+/gu, ' ')
    .trim();

export function checkDistinct(scripts: readonly Script[]): void {
  for (const field of ['name', 'prompt'] as const) {
    const values = scripts.map((script) => loosely(script[field]));
    const twin = scripts.find((script, index) => values.indexOf(loosely(script[field])) < index);
    if (twin) throw new ScriptError(`Two scripts have the ${field} ${JSON.stringify(twin[field])}.`);
  }
}

export function chooseScript(
  scripts: readonly Script[],
  prompt: string,
  name?: string,
): Pick<Script, 'steps' | 'usage'> {
  if (name) {
    const named = scripts.find((script) => script.name === name);
    if (named) return named;
    const names = scripts.map((script) => script.name).join(', ');
    throw new HttpError(404, 'unknown_script', `No script is named ${JSON.stringify(name)}. There are: ${names}.`);
  }
  const asked = loosely(prompt);
  const help = [
    'I am a scripted assistant with no model behind me, so I can only answer these:',
    '',
    ...scripts.map((script) => `- **${script.title}:** ${script.prompt}`),
  ];
  const script = scripts.find(({ prompt }) => loosely(prompt) === asked);
  return script ?? scripts.find(({ name }) => loosely(name) === asked) ?? { steps: [{ text: help }] };
}

/** The risk of each tool in the scripts, as a session's `tools` option takes it. */
export function toolsOf(scripts: readonly Script[]): Record<string, { risk: Risk }> {
  const inSteps = (steps: ScriptStep[]): [string, { risk: Risk }][] =>
    steps
      .flatMap((step) => step.calls ?? [])
      .flatMap(({ name, risk = 'irreversible', ifDeclined = [] }) => [[name, { risk }], ...inSteps(ifDeclined)]);
  return Object.fromEntries(scripts.flatMap((script) => inSteps(script.steps)));
}
