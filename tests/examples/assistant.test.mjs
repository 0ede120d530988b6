// The notes assistant's agent, on the server that `npm start` serves, through a page's own client.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { createThreads } from 'runglass/threads';
import { supportOf } from 'runglass/trust';
import { notes } from '../../tools/backend/assistant/notes.ts';
import { serveApp } from '../../tools/examples/app.ts';
import { ASSISTANT_URL, risks } from '../../web/examples/notes/contract.ts';
import { startAssistant } from '../support/assistant.mjs';
import { until } from '../support/waiting.mjs';

const EMAIL = 'Email the team a launch reminder';

async function open(t, options) {
  let threads;
  t.after(() => threads.dispose());
  const app = await startAssistant(t, options);
  threads = createThreads({ server: app.url + ASSISTANT_URL, session: { tools: risks } });
  await threads.ready;
  const session = threads.create();
  const run = () => session.getSnapshot().run;
  const answer = () => session.getSnapshot().messages.at(-1);
  const parts = (type) => answer().parts.filter((part) => part.type === type);
  const lastText = () => parts('text').at(-1).text;
  return {
    ...app,
    ...{ session, run, answer, parts, lastText },
    ask: (text) => session.send(text).then(lastText),
    approve: (options) => session.approve(run().blocker.toolCallId, options),
  };
}

test('it quotes any note with a citation for each statement, and abstains when there is none', async (t) => {
  const { ask, answer, parts } = await open(t);
  for (const { title, label } of notes) {
    await ask(`What do my notes say about ${title.split(': ')[1]}?`);
    assert.equal(parts('source')[0].id, label, title);
    assert.equal(supportOf(answer()).level, 'supported', title);
  }
  assert.match(await ask('Who manages the budget?'), /does not mention “manages”/);
  await ask('What is the capital of France?');
  assert.deepEqual([parts('source'), parts('data')[0].name], [[], 'abstention']);
  assert.match(await ask('Try a broader search'), /all your notes.*open risks/s);
  await ask('Any retros?');
  assert.match(await ask('Try a broader search'), /Weekly demos \[N\d\]/);
});

test('it reads the memories as they are now, also after a restart', async (t) => {
  const { url, folder, ask, parts, run } = await open(t);
  const post = (origin, body) =>
    fetch(`${origin}/api/memory`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
  const question = 'When should I send the weekly update?';
  assert.match(await ask(question), /Friday/);
  await post(url, { action: 'edit', id: 'm-1', text: 'Sends the weekly update on Mondays.' });
  assert.match(await ask(question), /Mondays\.$/);
  await post(url, { action: 'delete', id: 'm-1' });
  assert.doesNotMatch(await ask(question), /Monday|Friday/);

  await post(url, { action: 'delete', id: 'm-3' });
  await ask('Email finance saying the figures are late');
  assert.equal(run().status, 'awaiting_approval');
  assert.equal(parts('tool').at(-1).input.body, 'Hello,\n\nthe figures are late');
  const again = await serveApp({ folder });
  t.after(again.close);
  assert.equal((await (await post(again.url, { action: 'list' })).json()).memories.length, 1);
});

test('it knows what became of an email, and a stopped one goes only with a new approval', async (t) => {
  const { ask, approve, pauses, session, run, sent, answer, lastText } = await open(t);
  async function stopBefore(moment) {
    const held = pauses.hold(moment);
    void approve();
    await held;
    await until(() => run().allowed.includes('stop'));
    session.stop();
    await until(() => ['nothing_happened', 'went_through'].includes(answer().stopOutcome?.verdict) && !run().working);
  }
  assert.match(await ask('Did the email go?'), /^No email has been sent/);
  await ask('Send it to the team saying hello');
  assert.match(await ask('no'), /was not sent, because you did not approve it/);

  await ask('Send it again');
  await stopBefore('leaving');
  await session.retry();
  assert.match(lastText(), /was stopped before it left/);
  assert.deepEqual([run().status, sent()], ['awaiting_approval', []]);

  await stopBefore('receipt');
  assert.match(await ask('Did the email go?'), /to team@example.com was sent\.$/);
  assert.deepEqual(sent(), [{ to: 'team@example.com', subject: 'hello', body: 'hello' }]);
});

for (const [status, words] of [
  ['completed', /was sent, as you reported\.$/],
  ['cancelled', /was not sent, as you reported\.$/],
]) {
  for (const isToldUnknownFirst of [false, true]) {
    test(`it says that "${status}" is only the user's word${isToldUnknownFirst ? ', given later' : ''}`, async (t) => {
      let isLeaving = false;
      async function pause(before, signal) {
        isLeaving = before === 'leaving';
        if (isLeaving) throw await once(signal, 'abort').then(() => new Error('The mail service hung up.'));
      }
      const { ask, approve, session, run, parts } = await open(t, { pause });
      await ask('Email the team saying hello');
      const { toolCallId } = run().blocker;
      void approve();
      await until(() => isLeaving && run().allowed.includes('stop'));
      session.stop();
      await until(() => parts('tool').at(-1).outcomeUnknown && !run().working);
      if (isToldUnknownFirst) assert.match(await ask('Did the email go?'), /cannot tell whether it went/);
      session.resolveOutcome(toolCallId, status);
      assert.match(await ask('Did the email go?'), words);
    });
  }
}

test('it asks for what an email lacks, and sends none without an address', async (t) => {
  const { ask, approve, sent, lastText, parts } = await open(t);
  assert.match(await ask('Email a reminder'), /^Who should get it/);
  assert.match(await ask('sam@example.com'), /^What should it say/);
  await ask('the budget');
  const { input } = parts('tool').at(-1);
  assert.deepEqual([input.to, input.body], ['sam@example.com', '- $48,000 planned, $41,500 spent so far.']);
  for (const [to, why] of [
    [' ', /was not sent\. The email has no recipient\.$/],
    ['sam', /was not sent\. “sam” is not an email address\.$/],
  ]) {
    await approve({ input: { ...input, to } });
    await approve();
    assert.match(lastText(), why);
    await ask('Send it again');
  }
  assert.deepEqual(sent(), []);
});

test('a model that the environment names drives the same tools', async (t) => {
  const email = { to: 'team@example.com', subject: 'Risks', body: 'Import is slow.' };
  const call = (name, input) => ({
    tool_calls: [{ index: 0, id: name, type: 'function', function: { name, arguments: JSON.stringify(input) } }],
  });
  const replies = [
    [call('search_notes', { query: 'risks' })],
    [{ content: 'Import is slow [N' }, { content: '2]. Made up [N8].' }, call('send_email', email)],
    [{ content: 'It has gone.' }],
  ];
  const requests = [];
  const model = createServer(async (request, response) => {
    requests.push({ url: request.url, key: request.headers.authorization, ...(await json(request)) });
    const deltas = replies.shift();
    if (!deltas) return response.writeHead(401).end('{"error":{"message":"The key has expired."}}');
    const finish_reason = deltas.at(-1).tool_calls ? 'tool_calls' : 'stop';
    const choices = [...deltas.map((delta) => ({ delta })), { delta: {}, finish_reason }];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(choices.map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`).join(''));
  });
  await once(model.listen(0, '127.0.0.1'), 'listening');
  t.after(() => model.close());
  const url = `http://127.0.0.1:${model.address().port}/v1`;
  const env = { RUNGLASS_MODEL_URL: url, RUNGLASS_MODEL: 'stand-in', RUNGLASS_MODEL_KEY: 'sample-key' };
  const { session, approve, sent, parts, lastText, run, folder } = await open(t, { env });

  await session.send(EMAIL);
  assert.deepEqual([parts('source').map(({ id }) => id), sent()], [['N2'], []]);
  await approve();
  assert.deepEqual([lastText(), sent()], ['It has gone.', [email]]);
  const last = requests.at(-1);
  assert.deepEqual([last.url, last.key, last.model], ['/v1/chat/completions', 'Bearer sample-key', 'stand-in']);
  assert.deepEqual(
    last.tools.map((tool) => tool.function.name),
    Object.keys(risks),
  );
  assert.match(JSON.stringify(last.messages), /40 seconds.*receipt/);

  await session.send('Thanks');
  assert.equal(run().error.message, 'The key has expired.');
  await assert.rejects(serveApp({ folder, env: { RUNGLASS_MODEL: 'stand-in' } }), /RUNGLASS_MODEL_URL/);
});
