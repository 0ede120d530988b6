// `npm run real-model [-- WORD...]`: talks to a small real model in each provider dialect, directly and through LiteLLM.
// With words, it runs only the checks whose line has them all.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { main, progress, root, TaskError } from '../setup/shell.ts';
import { CHECKS, type Check } from './checks.ts';
import { Conversation, DIALECTS, type Dialect } from './conversation.ts';
import { install } from './install.ts';
import { type Server, startLiteLlm, startLlama } from './servers.ts';

const folder = join(root, 'build/real-model');
const words = process.argv.slice(2);

/** Says whether it passed. Its requests, responses and last snapshot go to a file. */
async function runCheck(line: string, check: Check, server: Server, dialect: Dialect): Promise<boolean> {
  let conversation: Conversation | undefined;
  const fault = await check((tools) => {
    conversation = new Conversation(server.url, dialect, tools);
    return conversation;
  }).catch((error: Error) => error);
  const record = { exchanges: conversation?.exchanges, snapshot: conversation?.session.getSnapshot() };
  conversation?.session.dispose();
  writeFileSync(join(folder, `${line.replace(/\W+/g, '-')}.json`), JSON.stringify(record, null, 2));
  console.log(fault ? `FAILED  ${line}\n${fault.message.replace(/^/gm, '        ')}` : `ok      ${line}`);
  return !fault;
}

await main(async () => {
  const installed = await install();
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  progress(`Logs and recordings go to ${folder}`);
  const llama = await startLlama(installed, folder);
  const starters = { 'llama.cpp': async () => llama, LiteLLM: () => startLiteLlm(installed, llama, folder) };
  const results: boolean[] = [];
  for (const [name, start] of Object.entries(starters)) {
    let server: Server | undefined;
    for (const dialect of Object.keys(DIALECTS) as Dialect[]) {
      for (const [title, check] of Object.entries(CHECKS)) {
        const line = `${name}, ${dialect}: ${title}`;
        if (!words.every((word) => line.includes(word))) continue;
        server ??= await start();
        results.push(await runCheck(line, check, server, dialect));
      }
    }
    if (server !== llama) await server?.stop();
  }
  await llama.stop();
  const summary = `${results.filter(Boolean).length} of ${results.length} checks passed.`;
  if (results.length === 0 || results.includes(false)) throw new TaskError(summary);
  console.log(summary);
});
