// Projects in temporary folders, and the programs that run in them.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { after } from 'node:test';
import { promisify, stripVTControlCharacters } from 'node:util';
import { root } from '../../tools/setup/shell.ts';

/** A new shell's environment, without what `npm test` and the test runner add. */
export const cleanEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(package|lifecycle|config_local)|NODE_TEST)/.test(name)),
);

/** Call at a test file's top level. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'runglass-'));
  after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Gives what it prints, or throws with all that it printed. */
export async function run(cwd, [program, ...args], env = cleanEnv) {
  const { stdout } = await promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 26 }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

/** Runs a server until the test ends, and gives the address that it prints. */
export function serve(t, cwd, [program, ...args], env = cleanEnv) {
  const child = spawn(program, args, { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const closed = once(child, 'close');
  t.after(async () => {
    if (child.exitCode === null) process.kill(-child.pid);
    await closed;
  });
  return new Promise((resolve, reject) => {
    let printed = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (text) => {
        printed += text;
        const [url] = stripVTControlCharacters(printed).match(/http:\/\/127\.0\.0\.1:\d+(?=\D)/) ?? [];
        if (url) resolve(url);
      });
    }
    closed.then(() => reject(new Error(`${program} ended:\n${printed}`)));
  });
}

/** Makes `folder` a repository of the working tree's sources, as a fresh clone would be. */
export async function cloneInto(folder) {
  const listed = await run(root, ['git', 'ls-files', '--cached', '--others', '--exclude-standard']);
  for (const file of listed.split('\n').filter((path) => path && existsSync(join(root, path)))) {
    cpSync(join(root, file), join(folder, file));
  }
  const git = (...args) => run(folder, ['git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args]);
  await git('init');
  await git('add', '.');
  await git('commit', '--no-gpg-sign', '-m', 'Sources');
}

const mediaTypes = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.wasm': 'application/wasm' };

/** Serves a folder, with no charset. A `csp` in the query becomes the page's policy. */
export const staticFiles = (folder) => (request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
  const [file, type] = [join(folder, pathname), mediaTypes[extname(pathname)]];
  if (!type || !existsSync(file)) return response.writeHead(pathname === '/favicon.ico' ? 204 : 404).end();
  if (searchParams.has('csp')) response.setHeader('content-security-policy', searchParams.get('csp'));
  response.writeHead(200, { 'content-type': type }).end(readFileSync(file));
};

/** A page that closes with the test, and the errors that it reports. */
export async function watchedPage(t, browser, options) {
  const page = await browser.newPage(options);
  t.after(() => page.close());
  page.setDefaultTimeout(90_000);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  return { page, errors };
}
