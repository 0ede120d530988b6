// @ts-check
// Installs the npm packages. Plain JavaScript, because nothing can run TypeScript before it.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const root = new URL('../..', import.meta.url);

/** @param {string} folder */
function manifest(folder) {
  const file = new URL(`${folder}/package.json`, root);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
}

const outdated = Object.entries(manifest('.').devDependencies).some(
  ([name, pin]) => manifest(`node_modules/${name}`).version !== pin.replace(/^npm:.+@/, ''),
);

if (outdated) {
  console.error('[set-up] Installing npm packages');
  // `npm pack --dry-run` hands its flags down to this install through the environment.
  const flags = ['--include=dev', '--ignore-scripts', '--no-dry-run', '--loglevel=error'];
  const { status } = spawnSync('npm', ['ci', ...flags], { cwd: root, stdio: ['ignore', 2, 2] });
  process.exitCode = status ?? 1;
}
