// npm test [-- SUITE...]: `native`, `wasm`, or a folder of tests/ that holds *.test.mjs files.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { buildProtocolFiles, buildTargets, buildWasm } from './build/cpp.ts';
import { buildPackage } from './build/package.ts';
import { main, root, run, TaskError } from './setup/shell.ts';
import { chromiumPath } from './setup/system.ts';

const wanted = process.argv.slice(2);
const isWanted = (suite: string) => wanted.length === 0 || wanted.includes(suite);

const files = readdirSync(join(root, 'tests'), { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.test.mjs') && isWanted(path.split('/')[0] as string))
  .map((path) => `tests/${path}`)
  .sort();

await main(async () => {
  const platforms = (['native', 'wasm'] as const).filter(isWanted);
  if (platforms.length + files.length === 0) throw new TaskError(`No suite is named ${wanted.join(' or ')}.`);

  for (const platform of platforms) {
    await buildTargets(platform, ['check'], true);
  }
  if (files.length === 0) return;
  await buildWasm();
  await buildPackage();
  if (isWanted('package')) await buildProtocolFiles();
  await chromiumPath();
  await run(process.execPath, ['--import', 'tsx', '--test', '--test-reporter=spec', '--test-concurrency=2', ...files], {
    report: true,
  });
});
