// `runglass gateway` before stand-in upstreams on loopback.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect, createServer as createTcpServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { test } from 'node:test';
import { startPostgres } from '../../tools/backend/postgres.ts';
import { startRedis } from '../../tools/backend/processes.ts';
import { textStreams } from '../../tools/bench/streams.ts';
import { launchChromium } from '../../tools/setup/browser.ts';
import { root } from '../../tools/setup/shell.ts';
import { assertAccessible, say, screenshot, shows } from '../browser/harness.mjs';
import { listen, prompt, scratchFolder } from '../server/support/http.mjs';
import { callsOf, filesWith, reaches, runOf, texts, titlesOf } from '../server-threads/support.mjs';
import { serve as serveOfficial } from '../support/real-servers.mjs';
import { becomes, until } from '../support/waiting.mjs';
import { command, gateway, pageAt, statusOf, upstream } from './support.mjs';

const KEY = 'sample-key-0123456789';
const withKey = { env: { RUNGLASS_UPSTREAM_KEY: KEY } };
const speaking = (protocol) => (request) =>
  request.send(textStreams[protocol](['High ', 'tide.'])).then(() => request.response.end());
const opening = [{ type: 'start' }, { type: 'text-start', id: '0' }, { type: 'text-delta', id: '0', delta: 'High ' }];
const closing = [{ type: 'text-delta', id: '0', delta: 'tide.' }, { type: 'text-end', id: '0' }, { type: 'finish' }];

async function addressOf(t, server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections?.());
  return `127.0.0.1:${server.address().port}`;
}

for (const protocol of ['ai-sdk', 'ag-ui', 'native', 'openai-chat', 'openai-responses', 'anthropic']) {
  test(`${protocol}: two turns, with the key and the model, and nothing of the user's token`, async (t) => {
    const agent = await upstream(t, speaking(protocol));
    const server = await gateway(t, agent.url, protocol, ['--model', 'small'], withKey);
    const device = await server.device({ body: { model: 'large', upstream: 'elsewhere' } });
    await device.session.send('When?');
    await device.session.send('Again?');
    assert.deepEqual(texts(device), ['When?', 'High tide.', 'Again?', 'High tide.']);

    const [, { body, headers }, third] = agent.requests;
    const isAgent = ['ai-sdk', 'ag-ui', 'native'].includes(protocol);
    assert.equal(third, undefined);
    assert.match(JSON.stringify(body), /When\?.*High tide/);
    assert.equal(body.model, 'small');
    assert.deepEqual(['runId' in body, 'runglass-guard-token' in headers], [isAgent, isAgent]);
    assert.equal(headers['x-api-key'] ?? headers.authorization, protocol === 'anthropic' ? KEY : `Bearer ${KEY}`);
    assert.ok(!JSON.stringify(headers).includes(server.token));
    await becomes(() => server.printed.match(/"outcome":"finished"/g)?.length, 2);
    await becomes(() => filesWith(server.cwd, KEY), []);
  });
}

for (const protocol of ['ai-sdk', 'ag-ui']) {
  test(`${protocol}: an official server's approval outlives a restart, and Stop leaves a tool unknown`, async (t) => {
    let executed = 0;
    const agent = await serveOfficial(t, protocol, () => (++executed === 1 ? 'sent' : new Promise(() => {})));
    const first = await gateway(t, agent.url, protocol);
    await (await first.device()).session.send('send_email');
    first.child.kill('SIGTERM');
    assert.equal(await first.exited, 0);

    const device = await (await gateway(t, agent.url, protocol, [], { cwd: first.cwd })).device();
    await device.session.approve(callsOf(device)[0].id);
    assert.deepEqual([callsOf(device)[0].status, executed], ['completed', 1]);

    void device.session.send('slow');
    await until(() => executed === 2 && callsOf(device)[1]?.status === 'running');
    await device.session.stop();
    await becomes(() => [runOf(device).stop, callsOf(device)[1].outcomeUnknown], ['unconfirmed', true]);
    await device.session.send('Well?');
    assert.match(agent.heard.at(-1), /outcome unknown/);
    assert.deepEqual([runOf(device).status, executed, agent.faults], ['done', 2, []]);
  });
}

test('Stop hangs up. It is confirmed for a model, and not for an agent, whose answer can still go on', async (t) => {
  for (const [protocol, stop] of [
    ['openai-chat', 'confirmed'],
    ['ai-sdk', 'unconfirmed'],
  ]) {
    const agent = await upstream(t);
    const device = await (await gateway(t, agent.url, protocol)).device();
    void device.session.send('When?');
    const { send, closed } = await agent.request();
    await send(protocol === 'ai-sdk' ? opening : { choices: [{ delta: { content: 'High ' } }] });
    await becomes(() => texts(device)[1], 'High ');
    await device.session.stop();
    await closed;
    await becomes(() => runOf(device).stop, stop);
    void device.session.retry();
    await speaking(protocol)(await agent.request(1));
    await reaches(device, 'done');
  }
});

test('a request that comes twice is posted once, a stream resumes, and a cut one is not posted again', async (t) => {
  const agent = await upstream(t);
  const server = await gateway(t, agent.url, 'ai-sdk');
  const body = { id: 't', runId: 'r', messages: [prompt('When?')] };
  const responses = Promise.all([server.post('/api/chat', body), server.post('/api/chat', body)]);
  const { send, response } = await agent.request();
  await send(opening);
  const [dropped, whole] = await responses;
  await dropped.body.cancel();
  const headers = { ...server.headers, 'last-event-id': '3' };
  const resumed = await fetch(`${server.origin}/api/chat/resume?threadId=t&runId=r`, { headers });
  await send(closing[0]);
  response.destroy();
  assert.match(await resumed.text(), /^(: keep-alive\n\n)*id: 4\n.*tide.*broke off/s);
  assert.match(await whole.text(), /High .*tide.*broke off/s);
  assert.equal(agent.requests.length, 1);
});

test('a native upstream may send lines of JSON, and answer a decision with a receipt', async (t) => {
  const agent = await upstream(t);
  const device = await (await gateway(t, agent.url, 'native')).device();
  const lines = (...events) => events.map((event) => `${JSON.stringify(event)}\r\n`).join('');
  void device.session.send('Ship it');
  const { response } = await agent.request();
  response.write(lines({ type: 'approval_required', approvalId: 'a', operation: 'deploy', correlationId: 'c' }));
  await reaches(device, 'awaiting_approval');
  void device.session.approve(callsOf(device)[0].id);
  const decision = await agent.request(1);
  assert.equal(decision.body.decision, 'approved');
  decision.response.setHeader('content-type', 'application/json').end('{\n  "ok": true\n}');
  response.end(lines({ type: 'token', text: 'Shipped.' }, { type: 'done' }).trim());
  await becomes(() => [runOf(device).error ?? runOf(device).status, texts(device)[1]], ['done', 'Shipped.']);
});

test('each fault of an upstream is named, in the thread and in the log, and never with the key', async (t) => {
  const refusing = (status, body, headers) => (request) => request.response.writeHead(status, headers).end(body);
  const json = { 'content-type': 'application/json' };
  let answer;
  const agent = await upstream(t, (request) => answer(request));
  const server = await gateway(t, `${agent.url}?key=${KEY}`, 'ag-ui', [], withKey);
  const { threads } = await server.device();
  const faults = [
    [speaking('ai-sdk'), /speaks ai-sdk, not ag-ui.*--protocol ai-sdk/],
    [speaking('openai-chat'), /speaks openai-chat, not ag-ui/],
    [refusing(200, '<html>\n<p>Hello</p>', { 'content-type': 'text/html' }), /text\/html with no ag-ui events/],
    [refusing(200, '{"answer":"Hello"}', json), /application\/json with no ag-ui events/],
    [refusing(404, '<html>'), /answered 404\. Check the path/],
    [refusing(422, '{"detail":"Field required"}', json), /422\. Check whether it speaks --protocol.*Field required/],
    [refusing(401, `Wrong key ${KEY.slice(0, 12)}***`), /answered 401\. It refuses the key/],
    [refusing(500, `Failed for ${KEY}`), /answered 500\. It said: Failed for \[key\]/],
    [refusing(307, '', { location: '/elsewhere' }), /follows no redirect/],
    [({ response }) => response.destroy(), /broke off/],
    [({ send, response }) => send({ type: 'RUN_ERROR', message: KEY }).then(() => response.end()), /\[key\]/],
  ];
  for (const [given, expected] of faults) {
    answer = given;
    const session = threads.create();
    await session.send('When?');
    assert.match(runOf({ session }).error.message, expected);
    assert.notEqual(runOf({ session }).error.status, 401);
    await until(() => expected.test(server.printed));
    assert.doesNotMatch(server.printed + JSON.stringify(session.getSnapshot()), /sample-key/);
  }
  assert.equal(agent.requests.length, faults.length);
});

test('an upstream that is down is named, and Retry works once it is up', async (t) => {
  const socket = createServer((_, response) => response.end(textStreams['ai-sdk'](['Up.']).join('')));
  const url = `http://${await addressOf(t, socket)}/`;
  const server = await gateway(t, url, 'ai-sdk');
  const device = await server.device();
  await new Promise((closed) => socket.close(closed).closeAllConnections());
  await device.session.send('When?');
  assert.match(
    runOf(device).error.message,
    /The upstream http:\/\/127\.0\.0\.1:\d+\S* cannot be reached: connection refused/,
  );
  await new Promise((listening) => socket.listen(new URL(url).port, '127.0.0.1', listening));
  await device.session.retry();
  assert.deepEqual(texts(device), ['When?', 'Up.']);
});

test('it takes only its token, its own Host and its own Origin', async (t) => {
  const agent = await upstream(t, speaking('ai-sdk'));
  const server = await gateway(t, agent.url, 'ai-sdk');
  const { origin, page, token, headers, port } = server;
  assert.match(page, /^http:\/\/127\.0\.0\.1:\d+\/\?token=\w{48}$/);
  const resume = `${origin}/api/chat/resume?threadId=t`;
  for (const [status, url, given] of [
    [200, page],
    [200, `${origin}/files/${token}/pages/chat.js`],
    [200, `${origin}/health`],
    [204, resume, { ...headers, host: `localhost:${port}`, origin: `http://localhost:${port}` }],
    [401, origin],
    [401, `${origin}/?token=${token}0`],
    [401, `${origin}/files/all/pages/chat.js`],
    [401, resume],
    [401, `${resume}&token=${token}`],
    [401, resume, { authorization: 'Bearer wrong' }],
    [403, page, { host: `other.example:${port}` }],
    [403, resume, { ...headers, origin: 'http://other.example' }],
    [403, resume, { ...headers, origin: new URL(agent.url).origin }],
    [403, resume, { ...headers, origin: 'null' }],
    [404, `${origin}/files/${token}/..%2fpackage.json`, headers],
  ]) {
    assert.equal(await statusOf(url, given), status, `${url} ${JSON.stringify(given)}`);
  }
  assert.equal(agent.requests.length, 0);
});

test('with --auth the app says who is asking, and two gateways share a Postgres store', async (t) => {
  const postgres = await startPostgres();
  const app = await listen(t, ({ headers: { cookie } }, response) => {
    const answers = { 'user=ada': [200, '{"id":"ada"}'], 'user=bo': [200, '{"user":{"id":7}}'], down: [500, ''] };
    const [status, body] = { ...answers, page: [200, '<html>'], none: [200, 'null'] }[cookie] ?? [401, ''];
    response.writeHead(status).end(body);
  });
  const agent = await upstream(t, speaking('ag-ui'));
  const args = [
    '--auth',
    app.url,
    '--store',
    `postgres:///postgres?${new URLSearchParams(postgres.pooled)}`,
    '--origin',
    'https://chat.example',
  ];
  const servers = await Promise.all([0, 1].map(() => gateway(t, agent.url, 'ag-ui', args)));
  t.after(postgres.kill);
  const [one, other] = servers;
  assert.equal(one.token, null);

  const laptop = await one.device({ headers: { cookie: 'user=ada' } });
  const phone = await other.device({ headers: { cookie: 'user=ada' }, threadId: laptop.id });
  await laptop.session.send('When?');
  await becomes(() => texts(phone), ['When?', 'High tide.']);
  assert.deepEqual(titlesOf(await other.device({ headers: { cookie: 'user=bo' } })), []);
  assert.deepEqual([agent.requests[0].headers['runglass-user'], agent.requests[0].headers.cookie], ['ada', undefined]);

  const resume = `${one.origin}/api/chat/resume?threadId=t`;
  for (const [status, url, headers] of [
    [401, one.page, {}],
    [200, one.page, { cookie: 'user=ada' }],
    [401, resume, { cookie: 'none' }],
    [503, resume, { cookie: 'down' }],
    [503, resume, { cookie: 'page' }],
    [204, resume, { cookie: 'user=ada', host: 'chat.example', origin: 'https://chat.example' }],
    [403, resume, { cookie: 'user=ada', host: 'chat.example', origin: 'https://other.example' }],
  ]) {
    assert.equal(await statusOf(url, headers), status, JSON.stringify(headers));
  }
});

test('two gateways with one token share a Redis store', async (t) => {
  const redis = await startRedis(scratchFolder());
  const bridge = createTcpServer((socket) => pipeline(socket, connect(redis.socket), socket, () => {}));
  const agent = await upstream(t, speaking('ai-sdk'));
  const env = { RUNGLASS_STORE: `redis://${await addressOf(t, bridge)}`, RUNGLASS_TOKEN: 'sample-token-0123456789' };
  const [one, other] = await Promise.all([0, 1].map(() => gateway(t, agent.url, 'ai-sdk', [], { env })));
  t.after(redis.kill);
  await (await one.device()).session.send('When?');
  assert.deepEqual(texts(await other.device({ headers: one.headers })), ['When?', 'High tide.']);
});

test('SIGTERM lets a run finish and takes no new one, and a second signal cuts what is left', async (t) => {
  const agent = await upstream(t);
  const server = await gateway(t, agent.url, 'ai-sdk', ['--drain', '600']);
  const devices = [await server.device({ threadId: 'a' }), await server.device({ threadId: 'b' })];
  for (const [index, { session }] of devices.entries()) {
    void session.send('When?');
    await (await agent.request(index)).send(opening);
  }
  server.child.kill('SIGTERM');
  await becomes(() => statusOf(`${server.origin}/health`), 503);
  assert.equal((await server.post('/api/chat', { id: 'new', messages: [prompt('Late')] })).status, 503);
  await agent.requests[0].send(closing);
  agent.requests[0].response.end();
  await becomes(() => [runOf(devices[0]).status, texts(devices[0])[1]], ['done', 'High tide.']);
  server.child.kill('SIGTERM');
  assert.equal(await server.exited, 0);
  assert.match(server.printed, /"outcome":"finished".*"outcome":"failed"/s);
  assert.match(server.printed, /shut down before this run had finished/);
  assert.equal(agent.requests.length, 2);
});

test('wrong usage, a busy port and a store that cannot be used are named', async (t) => {
  const { url } = await upstream(t);
  const hangsUp = await addressOf(
    t,
    createServer().on('connection', (socket) => socket.destroy()),
  );
  const store = (scheme) => `${scheme}://app:sample-password@${hangsUp}`;
  const bare = scratchFolder();
  const filter = (path) => !/dist\/(cjs|types|wasm|chunks)$/.test(path);
  for (const part of ['package.json', 'dist']) cpSync(join(root, part), join(bare, part), { recursive: true, filter });
  const usual = ['gateway', '--upstream', url, '--protocol', 'ag-ui'];
  for (const [args, code, expected, options] of [
    [['gateway'], 2, /with --upstream URL/],
    [[...usual, '--upstream', 'localhost:8000'], 2, /--upstream takes a URL that begins with http/],
    [[...usual, '--protocol', 'agui'], 2, /no protocol named agui\. There are: .*ag-ui/],
    [[...usual, '--host', '0.0.0.0'], 2, /needs --auth/],
    [[...usual, '--port', new URL(url).port], 1, /port \d+: address already in use/],
    [[...usual, '--store', store('mysql')], 2, /--store takes a folder/],
    [[...usual, '--store', store('postgres')], 1, /postgres store cannot be used: \w/],
    [[...usual, '--store', store('redis')], 1, /redis store cannot be used: \w/],
    [[...usual, '--store', store('redis')], 1, /npm install runglass redis/, { cli: join(bare, 'dist/cli.js') }],
  ]) {
    const run = command(t, args, options);
    assert.equal(await run.exited, code, run.printed);
    assert.match(run.printed, expected);
    assert.doesNotMatch(run.printed, /sample-password|\n {4}at /);
  }
});

test('its page is a whole chat app, whose run outlives the tab', async (t) => {
  const agent = await upstream(t);
  const [server, browser] = await Promise.all([gateway(t, agent.url, 'openai-chat'), launchChromium()]);
  const page = await pageAt(t, browser, server.page);
  await say(page, 'When is high tide?');
  const { send, response } = await agent.request();
  await send({ choices: [{ delta: { content: 'At **noon**' } }] });
  await shows(page.locator('.rg-thread'), 'At noon');
  await page.close();
  await send({ choices: [{ delta: { content: ' today.' }, finish_reason: 'stop' }] });
  response.end();
  const next = await pageAt(t, browser, server.page);
  t.after(() => browser.close());
  await shows(next.locator('.rg-thread'), 'At noon today.');
  await assertAccessible(next);
  await screenshot(next, 'gateway');
});
