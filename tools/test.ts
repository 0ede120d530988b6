// npm test [-- SUITE...]: `native`, `wasm`, or a folder of tests/ that holds *.test.mjs files.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { buildProtocolFiles, buildTargets, buildWasm, runCtest } from './build/cpp.ts';
import { buildPackage } from './build/package.ts';
import { withCoverage } from './checks/coverage.ts';
import { main, root, run, TaskError } from './setup/shell.ts';
import { chromiumPath, firefoxPath, webKitDriverPath, xvfbPath } from './setup/system.ts';

const wanted = process.argv.slice(2);
const isWanted = (suite: string) => wanted.length === 0 || wanted.includes(suite);

const files = readdirSync(join(root, 'tests'), { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.test.mjs') && isWanted(path.split('/')[0] as string))
  .map((path) => `tests/${path}`)
  .sort();

await main(async () => {
  if (files.length === 0 && !['native', 'wasm'].some(isWanted)) {
    throw new TaskError(`No suite is named ${wanted.join(' or ')}.`);
  }

  if (isWanted('native')) {
    await buildTargets('native', ['runglass_tests'], true);
    await withCoverage(runCtest);
  }
  if (isWanted('wasm')) await buildTargets('wasm', ['check'], true);
  if (files.length === 0) return;
  await buildWasm();
  await buildPackage();
  if (isWanted('package')) await buildProtocolFiles();
  await chromiumPath();
  // One after the other, since apt takes a lock and the test files run side by side.
  if (isWanted('package')) for (const install of [firefoxPath, webKitDriverPath, xvfbPath]) await install();
  await run(process.execPath, ['--import', 'tsx', '--test', '--test-reporter=spec', '--test-concurrency=2', ...files], {
    report: true,
  });
});
