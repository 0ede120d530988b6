// Fetches llama.cpp, LiteLLM and the model into the cache, once.
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder, installOnce } from '../setup/cache.ts';
import { condaPrefix } from '../setup/conda.ts';
import { progress, root, run } from '../setup/shell.ts';

export const MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';

export interface Installed {
  llamaServer: string;
  liteLlm: string;
  weights: string;
}

export async function install(): Promise<Installed> {
  const programs = join(await condaPrefix('real-model'), 'bin');
  const requirements = join(root, 'tools/real-model/requirements.txt');
  const environment = cacheFolder('real-model-python', readFileSync(requirements, 'utf8'));
  const python = join(environment, 'bin/python');
  await installOnce(environment, async () => {
    progress(`Installing LiteLLM into ${environment} (first run only)`);
    await run(join(programs, 'uv'), ['venv', '-q', '--python', join(programs, 'python'), environment]);
    await run(join(programs, 'uv'), ['pip', 'install', '-q', '--python', python, '-r', requirements]);
  });

  const converter = join(root, 'tools/real-model/convert.py');
  const folder = cacheFolder('real-model-weights', MODEL + readFileSync(converter, 'utf8'));
  const weights = join(folder, 'model.gguf');
  await installOnce(folder, async () => {
    progress(`Fetching ${MODEL} into ${folder} (first run only)`);
    mkdirSync(folder, { recursive: true });
    await run(python, [converter, MODEL, weights]);
  });
  return { llamaServer: join(programs, 'llama-server'), liteLlm: join(environment, 'bin/litellm'), weights };
}
