import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { after, test } from 'node:test';
import { createSession } from 'runglass';
import { createDevtools } from 'runglass/devtools';

const CLI = resolve('dist/cli.js');
const cwd = mkdtempSync(join(tmpdir(), 'runglass-cli-'));
after(() => rmSync(cwd, { recursive: true }));

const runglass = (args, input) => spawnSync(process.execPath, [CLI, ...args], { cwd, input, encoding: 'utf8' });

function saved(name, content) {
  writeFileSync(join(cwd, name), content);
  return name;
}

const events = [
  { type: 'start', messageId: 'm' },
  { type: 'tool-input-available', toolCallId: 'c1', toolName: 'search', input: { query: 'é ] }' } },
  { type: 'tool-output-available', toolCallId: 'c1', output: [1] },
  { type: 'finish' },
];
const ndjson = (list) => list.map((event) => `${JSON.stringify(event)}\n`).join('');
const sse = ndjson(events).replace(/.+/g, 'event: message\ndata: $&\n');
const untidy = (text) => `\uFEFF\n${text.trimEnd()}`.replaceAll('\n', '\r\n \r\n');

test('replay prints the transitions', () => {
  const { stdout, status } = runglass(['replay', '-', '--check'], sse);
  assert.equal(status, 0);
  assert.match(stdout, /^EVENT +OF +CHANGE +CAUSE\n/);
  assert.match(stdout, /^3 +search \(c1\) +running -> completed +succeeded \(stream\)$/m);
  assert.match(stdout, /\n4 ai-sdk events\. Run: done\.\n$/);
});

test('a stream and its exported log read the same, also with a BOM, CRLF and blank lines', () => {
  const devtools = createDevtools();
  devtools.feed(sse);
  const [clean, ...others] = [sse, ...[sse, devtools.exportLog()].map(untidy)].map((text) =>
    JSON.parse(runglass(['replay', saved('stream.txt', text), '--json']).stdout),
  );
  assert.deepEqual(clean.snapshot.messages[0].parts[0].input, events[1].input);
  for (const other of others) assert.deepEqual(other, clean);
});

test('a live session replays from its log, whole or up to an event', async () => {
  const devtools = createDevtools();
  devtools.speed(Infinity);
  await devtools.play('two-tools', { protocol: 'ag-ui', stopAt: 9 });
  const file = saved('log.jsonl', devtools.exportLog());
  const replayed = (...args) => JSON.parse(runglass(['replay', file, '--json', ...args]).stdout).snapshot;
  const live = JSON.parse(JSON.stringify([devtools.session.getSnapshot(), devtools.goTo(5)]));
  devtools.dispose();
  assert.deepEqual([replayed(), replayed('--at', '5')], live);
});

test('a broken file gets its line number', () => {
  const header = '{"format":"runglass-log","version":1,"options":{"protocol":"ai-sdk"}}\n';
  for (const [text, message] of [
    [untidy(ndjson(events).replace('"output":[1]}', '"output":[1')), /line 7: .*not whole/],
    [`${header}\n{"now":1}`, /line 3: An entry of a log needs/],
    [header.replace(':1', ':3'), /line 1: This log has version 3/],
    [header.replace(':1', ':"1"'), /line 1: .*must be a number without quotes, but here it is "1"/],
    ['{"name":"notes"}', /line 1: .*any known protocol/],
    [Buffer.from(`\uFEFF${sse}`, 'utf16le'), /not UTF-8/],
  ]) {
    const { status, stdout, stderr } = runglass(['replay', saved('broken.txt', text)]);
    assert.deepEqual([status, stdout], [1, '']);
    assert.match(stderr, /^runglass: broken\.txt: .*\n$/);
    assert.match(stderr, message);
  }
});

test('control characters never reach the terminal', () => {
  const wild = '\x1b]0;title\x07\x9b2J\r\n\x7f\u202e';
  const call = { ...events[1], toolCallId: wild, toolName: wild };
  const file = saved('wild.ndjson', ndjson([events[0], call, { type: wild }, { type: 'error', errorText: wild }]));
  const [text, json, missing] = [[file, '--check'], [file, '--json'], [wild]].map((args) =>
    runglass(['replay', ...args]),
  );
  for (const output of [text.stdout, json.stdout, missing.stderr]) assert.match(output, /^[ -~é\n]+$/);
  assert.match(text.stdout, /^Line 3: unknown_event/m);
  assert.equal(JSON.parse(json.stdout).snapshot.run.error.message, wild);
  assert.deepEqual([text.status, json.status, missing.status], [3, 0, 1]);
});

test('help and wrong usage', () => {
  for (const args of [['--help'], ['serve', '-h'], ['help', 'replay']]) {
    const { status, stdout } = runglass(args);
    assert.deepEqual([status, stdout.slice(0, 15)], [0, 'Usage: runglass']);
  }
  for (const args of [
    [],
    ['toString'],
    ['replay'],
    ['replay', 'a', '--protocol', 'x'],
    ['serve', '--prot'],
    ['serve', '--port', 'x'],
  ]) {
    const { status, stdout, stderr } = runglass(args);
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, /--help/);
  }
});

const script = JSON.stringify({ name: 'hello', title: 'Hello', prompt: 'Hi', steps: [{ text: 'Good day.' }] }, null, 2);

test("serve plays the user's scripts, names a taken port, and ends on a signal", async (t) => {
  mkdirSync(join(cwd, 'scripts'));
  saved('scripts/hello.json', untidy(script));
  const server = spawn(process.execPath, [CLI, 'serve', 'scripts', '--port', '0', '--pace', '0'], { cwd });
  t.after(() => server.kill());
  const url = new URL(/http:\S+/.exec(await once(server.stdout, 'data'))[0]);
  const session = createSession({ url: url.href });
  await session.send('Hi');
  assert.equal(session.getSnapshot().messages[1].parts[0].text, 'Good day.');
  session.dispose();

  const second = runglass(['serve', '--port', url.port]);
  assert.equal(second.status, 1);
  assert.match(second.stderr, /address already in use/);
  server.kill('SIGINT');
  assert.deepEqual(await once(server, 'exit'), [0, null]);
});

test('serve names the line or the field of a broken script', () => {
  for (const [text, message] of [
    [script.replace('"Hi"', 'Hi'), /bad\.json: line 4: This is not valid JSON/],
    [script.replace('"text"', '"txt"'), /bad\.json: .*steps\[0\]/],
  ]) {
    const { status, stderr } = runglass(['serve', saved('bad.json', text), '--port', '0']);
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
});
