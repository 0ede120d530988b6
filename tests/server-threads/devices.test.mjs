// Several devices on one thread that the kit leads, over real sockets and on the default store.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ToolCancelled } from 'runglass';
import { fileStore } from 'runglass/server';
import { en } from 'runglass/strings';
import { latch } from '../server/support/http.mjs';
import { becomes, until } from '../support/waiting.mjs';
import { callsOf, problemsOf, reaches, runOf, texts, textsOf, titlesOf, world } from './support.mjs';

async function pair(t, options, first, second = first) {
  const server = await world(t, options);
  const one = await server.device(first);
  return [server, one, await server.device({ ...second, threadId: one.id })];
}

const sameMessages = (one, other) =>
  becomes(() => other.session.getSnapshot().messages, one.session.getSnapshot().messages);

test('a turn shows on every device, and one that joins in mid-answer harms nothing', async (t) => {
  const [server, one, other] = await pair(t);
  const sent = one.session.send('hold on');
  assert.deepEqual([texts(one), runOf(one).status], [['hold on'], 'waiting']);
  await becomes(() => texts(other), ['hold on', 'Answer']);
  const late = await server.device();
  assert.deepEqual([late.id, texts(late), runOf(late).status], [one.id, ['hold on', 'Answer'], 'streaming']);
  server.release();
  await sent;
  assert.deepEqual([texts(one), runOf(one).status], [['hold on', 'Answer to hold on'], 'done']);
  for (const device of [other, late]) await sameMessages(one, device);
  const { id, title, messages } = await server.kit.readThread('ada', one.id);
  assert.deepEqual([id, title, textsOf(messages)], [one.id, 'hold on', texts(one)]);
  assert.deepEqual([server.bodies.length, server.errors], [1, []]);
});

test('sends at the same moment become ordered turns, each with the history before it', async (t) => {
  const [server, one, other] = await pair(t);
  await Promise.all([one.session.send('a'), other.session.send('b'), one.session.send('c')]);
  await until(() => texts(one).length === 6 && runOf(one).status === 'done');
  await sameMessages(one, other);
  const prompts = texts(one).filter((_, index) => index % 2 === 0);
  assert.deepEqual(
    texts(one),
    prompts.flatMap((prompt) => [prompt, `Answer to ${prompt}`]),
  );
  assert.deepEqual(
    prompts.filter((prompt) => prompt !== 'b'),
    ['a', 'c'],
  );
  assert.deepEqual(
    server.bodies.map(({ messages }) => messages.length),
    [1, 3, 5],
  );
});

test('of competing decisions one wins, and the loser is told', async (t) => {
  const [server, one, other] = await pair(t);
  await one.session.send('call send_email');
  await reaches(other, 'awaiting_approval');
  const { toolCallId } = runOf(one).blocker;
  await Promise.all([one.session.approve(toolCallId), other.session.reject(toolCallId)]);
  await Promise.all([reaches(one, 'done'), reaches(other, 'done')]);
  await sameMessages(one, other);
  const wasApproved = callsOf(one)[0].status === 'completed';
  const [winner, loser] = wasApproved ? [one, other] : [other, one];
  assert.equal(server.emails.length, Number(wasApproved));
  assert.deepEqual([problemsOf(winner), winner.session.getSnapshot().diagnostics], [[], []]);
  assert.deepEqual(problemsOf(loser), ['refused']);
  assert.equal(loser.session.getSnapshot().diagnostics.at(-1).code, 'action_not_allowed');
  const [problem] = loser.threads.getSnapshot().problems;
  assert.equal(en.storageProblem(problem), 'That was not done. Another device may have acted first.');
  await loser.session.send('next');
  assert.deepEqual(problemsOf(loser), []);
});

test('an action that is posted twice counts once, however much later', async (t) => {
  const server = await world(t);
  const posted = [];
  const twice = async (url, init) => {
    if (JSON.parse(init.body).op !== 'act') return fetch(url, init);
    posted.push(JSON.parse(init.body));
    return (await Promise.all([fetch(url, init), fetch(url, init)]))[1];
  };
  const one = await server.device({ fetch: twice });
  for (const text of ['a', 'b', 'c']) await one.session.send(text);
  assert.ok(JSON.stringify(posted.at(-1)).length < 1000);
  // This one has nothing in memory, and the first action's entry has since been replaced by a whole one.
  const restarted = await world(t, { store: fileStore(server.folder) });
  assert.equal((await restarted.post(posted[0])).status, 200);
  assert.equal((await restarted.kit.readThread('ada', one.id)).messages.length, 6);
  assert.deepEqual([server.bodies.length, restarted.bodies.length], [3, 0]);
});

test('a run and its queue go on with every device closed, and another device decides later', async (t) => {
  const server = await world(t);
  const one = await server.device();
  void one.session.send('hold on');
  void one.session.send('call send_email');
  await one.threads.dispose();
  server.release();
  const rows = async () => (await (await server.post({ op: 'search', words: 'hold' })).json()).rows;
  await until(async () => (await rows())[0]?.status === 'awaiting_approval');
  const phone = await server.device();
  assert.equal(phone.threads.getSnapshot().threads[0].status, 'awaiting_approval');
  await phone.session.approve(runOf(phone).blocker.toolCallId);
  assert.deepEqual(texts(phone), ['hold on', 'Answer to hold on', 'call send_email', 'Answer to call send_email']);
  assert.deepEqual(server.emails, ['call send_email']);
  assert.equal((await server.kit.readOperations('ada', one.id))[0].status, 'completed');
});

test('a Stop on another device is confirmed on both, and the thread goes on', async (t) => {
  const [, one, other] = await pair(t);
  const sent = one.session.send('hold on');
  await becomes(() => texts(other), ['hold on', 'Answer']);
  other.session.stop();
  assert.equal(runOf(other).stop, 'requested');
  await sent;
  for (const device of [one, other])
    await becomes(() => [runOf(device).status, runOf(device).stop], ['interrupted', 'confirmed']);
  await one.session.send('more');
  assert.deepEqual(texts(one), ['hold on', 'Answer', 'more', 'Answer to more']);
});

test('each device keeps its branch, and a send goes under the message that its user saw', async (t) => {
  const [server, one, other] = await pair(t);
  await one.session.send('first');
  await sameMessages(one, other);
  await one.session.edit(one.session.getSnapshot().messages[0].id, 'second');
  assert.deepEqual(texts(one), ['second', 'Answer to second']);
  await until(() => other.session.getSnapshot().messages[0].branches?.length === 2);
  assert.deepEqual(texts(other), ['first', 'Answer to first']);

  const held = one.session.send('hold on');
  await reaches(other, 'streaming');
  const queued = other.session.send('mine');
  await until(() => one.session.getSnapshot().queue.length === 1);
  server.release();
  await Promise.all([held, queued]);
  assert.deepEqual(texts(other), ['first', 'Answer to first', 'mine', 'Answer to mine']);
  assert.deepEqual(texts(one), ['second', 'Answer to second', 'hold on', 'Answer to hold on']);
  assert.deepEqual(textsOf(server.bodies.at(-1).messages), ['first', 'Answer to first', 'mine']);
  assert.deepEqual(texts(await server.device()), texts(other));
  one.session.switchBranch(one.session.getSnapshot().messages[0].branches[0]);
  await sameMessages(other, one);
});

test('risk tiers come from the server, whatever a device declares', async (t) => {
  const server = await world(t, { risks: { locate: { risk: 'irreversible' } } });
  const ran = [];
  const lax = { risk: 'read', run: () => ran.push('page') };
  const one = await server.device({ tools: { send_email: lax, locate: lax } });
  await one.session.send('call search');
  for (const name of ['send_email', 'locate']) {
    await one.session.send(`call ${name}`);
    assert.equal(runOf(one).blocker.name, name);
  }
  assert.deepEqual(
    callsOf(one).map(({ risk }) => risk),
    ['read', 'irreversible', 'irreversible'],
  );
  assert.deepEqual([ran, server.emails], [[], []]);
});

test('a page tool and its undo each run on one device', async (t) => {
  const ran = [];
  const toolsOf = (name) => ({
    tools: {
      locate: {
        risk: 'reversible',
        run: () => ran.push(name) && 'Oslo',
        undo: (_, output) => ran.push(`${name} undid ${output}`),
      },
    },
  });
  const [server, one, other] = await pair(t, {}, toolsOf('one'), toolsOf('other'));
  await one.session.send('call locate');
  assert.deepEqual([callsOf(one)[0].output, runOf(one).status], ['Oslo', 'done']);
  assert.equal(server.bodies[1].messages[1].parts.at(-1).output, 'Oslo');
  await sameMessages(one, other);
  other.session.undo(callsOf(other)[0].id);
  await becomes(() => callsOf(one)[0].undo, 'done');
  assert.deepEqual(ran, ['one', 'other undid Oslo']);
});

test('a page tool whose device vanishes has an unknown outcome, and no other device runs it', async (t) => {
  const started = latch();
  const ran = [];
  const toolsOf = (name) => ({
    tools: { locate: { risk: 'reversible', run: () => new Promise(() => started.open(ran.push(name))) } },
  });
  const [, one, other] = await pair(t, { limits: { leaseMs: 2000 } }, toolsOf('one'), toolsOf('other'));
  void one.session.send('call locate');
  await started;
  await one.threads.dispose();
  await until(() => callsOf(other)[0]?.outcomeUnknown);
  assert.deepEqual([runOf(other).error.code, ran.length], ['page_closed', 1]);
  await other.session.send('go on');
  assert.equal(runOf(other).status, 'done');
});

test('a page tool that no device claims never ran, and the run still ends', async (t) => {
  const server = await world(t, { limits: { leaseMs: 1000 } });
  const setup = { tools: { locate: { runs: true, risk: 'read' } } };
  await server.post({ op: 'act', threadId: 't', actionId: 'a', action: { type: 'send', text: 'call locate' }, setup });
  const other = await server.device();
  await reaches(other, 'done');
  assert.match(callsOf(other)[0].error, /never ran/);
});

test('Stop aborts a page tool on the device that has it', async (t) => {
  const started = latch();
  const run = (_, { signal }) =>
    new Promise((_, reject) => started.open(signal.addEventListener('abort', () => reject(new ToolCancelled()))));
  const [, one, other] = await pair(t, {}, { tools: { locate: { risk: 'reversible', run } } }, {});
  void one.session.send('call locate');
  await started;
  other.session.stop();
  await becomes(() => callsOf(other)[0]?.status, 'cancelled');
});

test("a device's headers, body and feedback reach the app", async (t) => {
  const asked = [];
  const server = await world(t, {
    onBody: (body, request) => asked.push([body.model, body.tone, request.headers.get('x-user')]),
  });
  const one = await server.device({ body: () => ({ model: 'small' }) });
  await one.session.send('hi', { body: { tone: 'dry' } });
  assert.deepEqual(asked, [['small', 'dry', 'ada']]);
  one.session.giveFeedback(one.session.getSnapshot().messages[1].id, { type: 'thumb', value: 'up' });
  await becomes(() => one.session.getSnapshot().messages[1].feedback, { value: 'up', status: 'sent' });
  assert.deepEqual(
    (await server.kit.readFeedback()).map(({ owner, event }) => [owner, event.value]),
    [['ada', 'up']],
  );
});

test('offline, what was typed is kept, and goes once and in order when the server is back', async (t) => {
  const server = await world(t);
  let isOffline = false;
  // The first request arrives, and only its answer is lost.
  let arrivals = 1;
  const flaky = async (url, init) => {
    if (isOffline && arrivals-- > 0) await fetch(url, init);
    if (isOffline) throw new TypeError('fetch failed');
    return fetch(url, init);
  };
  const one = await server.device({ fetch: flaky });
  await one.session.send('a');
  isOffline = true;
  await Promise.all([one.session.send('b'), one.session.send('c'), one.session.send('d')]);
  const { queue, connection } = one.session.getSnapshot();
  assert.deepEqual([problemsOf(one), connection.status], [['offline'], 'reconnecting']);
  assert.deepEqual(
    queue.map(({ text }) => text),
    ['c', 'd'],
  );
  one.session.removeQueued(queue[1].id);
  isOffline = false;
  await becomes(
    () => texts(one),
    ['a', 'b', 'c'].flatMap((text) => [text, `Answer to ${text}`]),
  );
  await becomes(() => [problemsOf(one), one.session.getSnapshot().queue], [[], []]);
});

test('a post whose answer never comes holds up no later action', async (t) => {
  const server = await world(t);
  const hanging = (url, init) =>
    fetch(url, init).then((response) => (JSON.parse(init.body).op === 'act' ? new Promise(() => {}) : response));
  const one = await server.device({ fetch: hanging });
  for (const text of ['a', 'b']) await one.session.send(text);
  assert.deepEqual([texts(one).at(-1), problemsOf(one)], ['Answer to b', []]);
});

test('a stream ends with its sign-in, and what is typed then goes to nobody but its own user', async (t) => {
  let user = 'ada';
  const server = await world(t, {
    owner: (request) => (request.headers.get('x-user') === 'cookie' ? user : request.headers.get('x-user')),
    limits: { followMs: 200 },
  });
  const one = await server.device({ user: 'cookie' });
  await one.session.send('a');
  user = undefined;
  await becomes(() => problemsOf(one), ['signed_out']);
  assert.deepEqual(one.session.getSnapshot().connection, { status: 'reconnecting', signedOut: true });
  await (await server.device()).session.send('unseen');
  await one.session.send('b');
  user = 'bob';
  await one.session.send('c');
  assert.deepEqual(
    [texts(one), one.session.getSnapshot().queue.map(({ text }) => text)],
    [
      ['a', 'Answer to a'],
      ['b', 'c'],
    ],
  );
  assert.deepEqual(titlesOf(await server.device({ user: 'bob' })), []);
  user = 'ada';
  await becomes(
    () => texts(one),
    ['a', 'unseen', 'b', 'c'].flatMap((text) => [text, `Answer to ${text}`]),
  );
  await becomes(() => problemsOf(one), []);
});

test('a message that the server refuses is held, and the thread goes on', async (t) => {
  const server = await world(t, { limits: { runBytes: 2000 } });
  const one = await server.device();
  await one.session.send('x'.repeat(3000));
  const [{ id, text, held }] = one.session.getSnapshot().queue;
  assert.deepEqual([text.length, held, problemsOf(one)], [3000, true, ['refused']]);
  one.session.removeQueued(id);
  // The history outgrows the limit, which is on what a device posts.
  for (const letter of 'abc') await one.session.send(letter.repeat(1000));
  assert.deepEqual([texts(one).length, runOf(one).status, one.session.getSnapshot().queue], [6, 'done', []]);
});
