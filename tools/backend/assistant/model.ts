// Which model answers: the one that the environment names, or else the rules.
import type { LanguageModel } from 'ai';
import { TaskError } from '../../setup/shell.ts';
import type { Pause } from './mailbox.ts';
import { ruleModel } from './rules/model.ts';

export type Environment = Record<string, string | undefined>;

/** The names are the project's own, so that a key that is set for another program is never spent unasked. */
export async function chooseModel(env: Environment, pause: Pause): Promise<{ model: LanguageModel; name?: string }> {
  const { RUNGLASS_MODEL_URL: baseURL, RUNGLASS_MODEL: name, RUNGLASS_MODEL_KEY: apiKey } = env;
  if (!baseURL && !name && !apiKey) return { model: ruleModel(pause) };
  if (!name || !baseURL || !/^https?:\/\//.test(baseURL) || !URL.canParse(baseURL)) {
    throw new TaskError(
      'To use a model, set RUNGLASS_MODEL to its name, and RUNGLASS_MODEL_URL to the base URL of an OpenAI-compatible ' +
        'server, such as http://127.0.0.1:11434/v1.',
    );
  }
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  return { model: createOpenAICompatible({ name: 'model', baseURL, apiKey })(name), name };
}
