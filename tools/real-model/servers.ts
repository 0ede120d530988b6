// llama.cpp and LiteLLM on loopback.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { openSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { kill } from '../backend/processes.ts';
import { root, TaskError } from '../setup/shell.ts';
import type { Installed } from './install.ts';

export const MODEL_ALIAS = 'small';
/** LiteLLM does not start without a key. This one lasts for one run. */
export const API_KEY = `sk-${randomBytes(32).toString('hex')}`;
const START_MS_MAX = 300_000;

export interface Server {
  name: string;
  url: string;
  stop(): Promise<void>;
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** What the program prints goes to a file in `folder`. */
async function start(name: string, [program, ...args]: string[], healthPath: string, folder: string): Promise<Server> {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const log = join(folder, `${name}.log`);
  const output = openSync(log, 'w');
  const child = spawn(program as string, [...args, '--host', '127.0.0.1', '--port', String(port)], {
    stdio: ['ignore', output, output],
    env: {
      ...process.env,
      LITELLM_MASTER_KEY: API_KEY,
      // LiteLLM would otherwise fetch its price list and its list of Anthropic's headers.
      LITELLM_LOCAL_MODEL_COST_MAP: 'True',
      LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS: 'True',
    },
  });
  process.on('exit', () => child.kill());
  for (const deadline = Date.now() + START_MS_MAX; child.exitCode === null && Date.now() < deadline; ) {
    if ((await fetch(url + healthPath).catch(() => undefined))?.ok) return { name, url, stop: () => kill(child) };
    await setTimeout(250);
  }
  throw new TaskError(`${name} did not start. See ${log}.`);
}

export function startLlama({ llamaServer, weights }: Installed, folder: string): Promise<Server> {
  const template = join(root, 'tools/real-model/chat-template.jinja');
  const model = ['--model', weights, '--alias', MODEL_ALIAS, '--jinja', '--chat-template-file', template];
  const sizes = ['--threads', '1', '--parallel', '1', '--ctx-size', '2048', '--temp', '0'];
  return start('llama.cpp', [llamaServer, ...model, ...sizes], '/health', folder);
}

/** It takes all three dialects, and speaks Chat Completions to llama.cpp. */
export function startLiteLlm({ liteLlm }: Installed, llama: Server, folder: string): Promise<Server> {
  const upstream = { model: `hosted_vllm/${MODEL_ALIAS}`, api_base: `${llama.url}/v1`, use_chat_completions_api: true };
  const config = join(folder, 'litellm.yaml');
  writeFileSync(config, JSON.stringify({ model_list: [{ model_name: MODEL_ALIAS, litellm_params: upstream }] }));
  return start('LiteLLM', [liteLlm, '--config', config, '--telemetry', 'False'], '/health/liveliness', folder);
}
