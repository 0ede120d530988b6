// npm start: builds the package, then serves the examples. PORT chooses the port, and RUNGLASS_MODEL with
// RUNGLASS_MODEL_URL a model for the notes assistant.
import { join } from 'node:path';
import { buildWasm } from './build/cpp.ts';
import { buildPackage } from './build/package.ts';
import { main, root, TaskError } from './setup/shell.ts';

const DEFAULT_PORT = 4173;

async function listen(port: number) {
  // Imported only after the build, because the backend uses a module that the build generates.
  const { serveApp } = await import('./examples/app.ts');
  return serveApp({ port, folder: root, env: process.env, onLog: console.log });
}

await main(async () => {
  const { PORT } = process.env;
  if (PORT && !(/^\d+$/.test(PORT) && Number(PORT) < 2 ** 16)) {
    throw new TaskError(`PORT must be a number from 0 to 65535, not ${JSON.stringify(PORT)}.`);
  }
  await buildWasm();
  await buildPackage();

  const { url, model } = await listen(PORT ? Number(PORT) : DEFAULT_PORT).catch((error: NodeJS.ErrnoException) => {
    if (error.syscall !== 'listen') throw error;
    if (!PORT && error.code === 'EADDRINUSE') return listen(0);
    throw new TaskError(`Cannot serve on that port (${error.message}). Set PORT to another.`);
  });
  console.log(`\nThe notes assistant is at ${url}/, with the other examples in its menu.`);
  console.log(
    model
      ? `The model ${model} answers.`
      : 'Simple rules answer. For a model, set RUNGLASS_MODEL_URL and RUNGLASS_MODEL, and RUNGLASS_MODEL_KEY if it needs one.',
  );
  console.log(`Threads, memories and sample emails are kept in ${join(root, '.runglass')}.`);
  console.log(`Feedback is added to ${join(root, 'feedback.jsonl')}. Ctrl+C stops the server.\n`);
});
