// Set-up on a machine with neither Emscripten nor conda. Every release is a stand-in on this machine.
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { findProgram } from '../../tools/setup/shell.ts';
import { findToolchain } from '../../tools/setup/toolchain.ts';

const { env: realEnv } = await findToolchain('native', false);
const real = (name) => findProgram(name, realEnv);

// As the real one does, it takes the compiler from downloads/ only under EMSDK_KEEP_DOWNLOADS.
const EMSDK = `#!/bin/sh
set -e
[ "$2" = 4.0.9 ]
case "$1" in
  install)
    [ -z "$DISK_IS_FULL" ]
    [ -n "$EMSDK_KEEP_DOWNLOADS" ]
    cmake -E tar xf downloads/abc-wasm-binaries.tar.xz
    cmake -E rename install upstream;;
  activate) echo "LLVM_ROOT = 'upstream/bin'" > .emscripten;;
  *) exit 1;;
esac
`;

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode: 0o755 });
}

/** A machine that has only `programs`, and the releases that it can reach. */
async function bareMachine(t, programs = ['cmake', 'git', 'make']) {
  const home = mkdtempSync(join(tmpdir(), 'runglass-setup-'));
  t.after(() => rmSync(home, { recursive: true }));
  mkdirSync(join(home, 'bin'));
  // Set-up only looks whether Make is there, so CMake can stand in for it.
  for (const name of programs) symlinkSync(real(name === 'make' ? 'cmake' : name), join(home, 'bin', name));

  const requests = [];
  const server = createServer(({ url }, response) => {
    requests.push(basename(url));
    const file = join(home, basename(url));
    if (existsSync(file)) response.end(readFileSync(file));
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());

  function archive(name, path, text = '') {
    const folder = path.split('/')[0];
    write(join(home, path), text);
    execFileSync(real('cmake'), ['-E', 'tar', name.endsWith('xz') ? 'cJf' : 'czf', name, folder], { cwd: home });
    const sha256 = createHash('sha256')
      .update(readFileSync(join(home, name)))
      .digest('hex');
    return { url: `http://127.0.0.1:${server.address().port}/${name}`, sha256, folder };
  }

  const repository = join(home, 'emsdk');
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const git = (...args) => execFileSync('git', [...identity, ...args], { cwd: repository, stdio: 'pipe' });
  write(join(repository, 'emsdk'), EMSDK);
  git('init');
  git('add', '.');
  git('commit', '-m', 'The pinned release');
  const commit = String(git('rev-parse', 'HEAD')).trim();
  write(join(repository, 'emsdk'), '#!/bin/sh\nexit 1\n');
  git('commit', '-am', 'A later one');

  const compiler = archive('wasm-binaries.tar.xz', 'install/emscripten/emcc', '#!/bin/sh\necho "$EM_CONFIG"\n');
  const compilers = { [`${process.platform}-${process.arch}`]: compiler };
  const releases = {
    emsdk: { version: '4.0.9', repository, commit, build: 'abc', compilers },
    json: archive('json.tar.xz', 'json/include/nlohmann/json.hpp'),
    googleTest: archive('googletest.tar.gz', 'googletest-1/CMakeLists.txt'),
  };

  async function setUp({ withTests = false, env } = {}) {
    const script = `const { findToolchain } = await import('./tools/setup/toolchain.ts');
      const found = findToolchain('wasm', ${withTests}, ${JSON.stringify(releases)});
      console.log(JSON.stringify(await found.catch((error) => ({ error: error.message }))));`;
    const { stdout } = await promisify(execFile)(
      process.execPath,
      ['--import', 'tsx', '--input-type=module', '-e', script],
      { env: { PATH: join(home, 'bin'), HOME: home, ...env } },
    );
    return JSON.parse(stdout);
  }
  return { home, releases, requests, setUp };
}

const pathIn = (option) => option.split('=')[1];

test('the pinned emsdk and nlohmann_json are fetched once, and GoogleTest only for the tests', async (t) => {
  const { requests, setUp } = await bareMachine(t);
  const { env, libraries } = await setUp();
  assert.deepEqual(requests, ['json.tar.xz', 'wasm-binaries.tar.xz']);
  assert.equal(libraries.length, 1);
  assert.ok(existsSync(join(pathIn(libraries[0]), 'nlohmann/json.hpp')));
  const config = execFileSync('emcc', { env, encoding: 'utf8' }).trim();
  assert.match(readFileSync(config, 'utf8'), /LLVM_ROOT/);
  assert.equal(env.CMAKE_GENERATOR, undefined, 'There is no Ninja.');

  const forTests = await setUp({ withTests: true });
  assert.deepEqual(requests.slice(2), ['googletest.tar.gz']);
  assert.ok(existsSync(join(pathIn(forTests.libraries[1]), 'CMakeLists.txt')));
});

test('a download that is missing or altered is refused, and a failed install is tried again', async (t) => {
  const { home, releases, setUp } = await bareMachine(t);
  for (const name of ['json.tar.xz', 'wasm-binaries.tar.xz']) {
    const bytes = readFileSync(join(home, name));
    rmSync(join(home, name));
    assert.match((await setUp()).error, new RegExp(`Cannot download .*${name}: HTTP 404\\.\\nOr `));
    writeFileSync(join(home, name), 'Something else');
    assert.match((await setUp()).error, new RegExp(`${name} has the SHA-256 \\w{64}, and should have`));
    writeFileSync(join(home, name), bytes);
  }
  const { commit } = releases.emsdk;
  releases.emsdk.commit = '1'.repeat(40);
  assert.match((await setUp()).error, /git fetch .* failed\.\nOr put Emscripten/);
  releases.emsdk.commit = commit;
  assert.match((await setUp({ env: { DISK_IS_FULL: '1' } })).error, /emsdk install 4\.0\.9 failed/);
  assert.ok(existsSync((await setUp()).env.EM_CONFIG));
});

test("the user's own copies of the libraries are not fetched", async (t) => {
  const { requests, setUp } = await bareMachine(t);
  const env = { NLOHMANN_JSON_ROOT: '/my/json', GOOGLETEST_SOURCES: '/my/googletest' };
  assert.deepEqual((await setUp({ withTests: true, env })).libraries.map(pathIn), [
    '/my/json/include',
    '/my/googletest',
  ]);
  assert.deepEqual(requests, ['wasm-binaries.tar.xz']);
});

test('a machine without CMake is told so before anything is fetched', async (t) => {
  const { requests, setUp } = await bareMachine(t, ['git']);
  assert.match((await setUp()).error, /^Missing: CMake 3\.20 or later/);
  assert.deepEqual(requests, []);
});
