// npm start: builds the package, then serves the demo and its scripted backend. PORT chooses the port.
import { join } from 'node:path';
import { buildWasm } from './build/cpp.ts';
import { buildPackage } from './build/package.ts';
import { exampleNames, serveExamples } from './examples/serve.ts';
import { main, root, TaskError } from './setup/shell.ts';

const DEFAULT_PORT = 4173;

async function listen(port: number) {
  // Imported only after the build, because the backend uses a module that the build generates.
  const { serveBackend } = await import('./backend/serve.ts');
  return serveBackend({ port, fallback: serveExamples(), feedbackFolder: root, onLog: console.log });
}

await main(async () => {
  const { PORT } = process.env;
  if (PORT && !(/^\d+$/.test(PORT) && Number(PORT) < 2 ** 16)) {
    throw new TaskError(`PORT must be a number from 0 to 65535, not ${JSON.stringify(PORT)}.`);
  }
  await buildWasm();
  await buildPackage();

  const { url } = await listen(PORT ? Number(PORT) : DEFAULT_PORT).catch((error: NodeJS.ErrnoException) => {
    if (!PORT && error.code === 'EADDRINUSE') return listen(0);
    throw new TaskError(`Cannot serve on that port (${error.message}). Set PORT to another.`);
  });
  console.log(`\nThe notes assistant is at ${url}/`);
  console.log(
    `Every example: ${exampleNames()
      .map((name) => `/${name}/`)
      .join(' ')}`,
  );
  console.log(`Feedback is added to ${join(root, 'feedback.jsonl')}. Ctrl+C stops the server.\n`);
});
