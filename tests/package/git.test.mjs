import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cloneInto, run, temporaryFolder } from './support.mjs';

const [repository, project] = [temporaryFolder(), temporaryFolder()];

test('an install from a git URL builds the package', async () => {
  await cloneInto(repository);
  writeFileSync(join(project, 'package.json'), '{}');
  await run(project, ['npm', 'install', `git+file://${repository}`, '--no-audit', '--no-fund', '--prefer-offline']);
  assert.match(await run(project, ['node', '-p', "require('runglass').renderMarkdown('*built*')"]), /<em>built<\/em>/);
});
