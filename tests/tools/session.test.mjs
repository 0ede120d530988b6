// Risk tiers, undo and page context, through the page's own functions and the server kit.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { convertToModelMessages, simulateReadableStream, stepCountIs, streamText, tool, toUIMessageStream } from 'ai';
import { MockLanguageModelV4 } from 'ai/test';
import { createSession, ToolCancelled } from 'runglass';
import { createAgentServer, memoryStore, needsApproval, toolApproval } from 'runglass/server';
import { z } from 'zod';
import { byHand, openChat, startChat } from '../support/chat.mjs';

const risks = { search: { risk: 'read' }, tag: { risk: 'reversible' }, email: { risk: 'irreversible' } };
const TWELVE = 'search search tag search search tag search search tag search search email'.split(' ');
const ASKED = { auto: ['email'], ask: ['tag', 'tag', 'tag', 'email'] };
const eachTool = (make) => Object.fromEntries(Object.keys(risks).map((name) => [name, make(name)]));

async function calling(t, protocol, act, input = {}, options) {
  const chat = await startChat(t, protocol, { tools: { act }, ...options });
  await chat.reply(chat.say.start(), chat.say.wholeCall('a', 'act', input), chat.say.finish());
  return chat;
}

for (const [approvalMode, expected] of Object.entries(ASKED)) {
  test(`twelve page calls in ${approvalMode} mode ask ${expected.length}`, async (t) => {
    const [ran, asked] = [[], []];
    const tools = eachTool((name) => ({ ...risks[name], input: z.object({}), run: () => ran.push(name) }));
    const chat = await startChat(t, 'ai-sdk', { tools, approvalMode });
    for (const [index, name] of TWELVE.entries()) {
      await chat.reply(chat.say.start(), chat.say.wholeCall(`c${index}`, name), chat.say.finish());
      if (!chat.run.blocker) continue;
      assert.equal(ran.length, index);
      asked.push(chat.run.blocker.name);
      await chat.act('approve', `c${index}`);
    }
    await chat.answerWith('Done.');
    assert.deepEqual([asked, ran, chat.run.status], [expected, TWELVE, 'done']);
  });

  test(`twelve calls on the server kit in ${approvalMode} mode ask ${expected.length}`, async (t) => {
    const [ran, asked] = [[], []];
    const model = new MockLanguageModelV4({
      async doStream() {
        const toolName = TWELVE[ran.length];
        const call = toolName ? [{ type: 'tool-call', toolCallId: `c${ran.length}`, toolName, input: '{}' }] : [];
        const finishReason = { unified: toolName ? 'tool-calls' : 'stop' };
        const chunks = [...call, { type: 'finish', finishReason, usage: { inputTokens: {}, outputTokens: {} } }];
        return { stream: simulateReadableStream({ chunks, initialDelayInMs: null, chunkDelayInMs: null }) };
      },
    });
    const server = createAgentServer({
      store: memoryStore(),
      owner: () => 'sample-user',
      async run({ body, guard }) {
        const { stream } = streamText({
          model,
          messages: await convertToModelMessages(body.messages),
          tools: guard(eachTool((name) => tool({ inputSchema: z.object({}), execute: () => ran.push(name) }))),
          toolApproval: toolApproval(risks, approvalMode),
          stopWhen: stepCountIs(20),
        });
        return toUIMessageStream({ stream, originalMessages: body.messages });
      },
    });
    // The page is in auto mode throughout: what a server asks is never answered for the user.
    const fetch = (url, init) => server.fetch(new Request(url, init));
    const session = createSession({ url: 'http://localhost/chat', fetch, tools: risks });
    t.after(session.dispose);
    await session.send('Go');
    for (let blocker = session.getSnapshot().run.blocker; blocker; { blocker } = session.getSnapshot().run) {
      asked.push(blocker.name);
      await session.approve(blocker.toolCallId);
    }
    assert.deepEqual([asked, ran, session.getSnapshot().run.status], [expected, TWELVE, 'done']);
  });
}

test('the kit and the core agree on every risk and mode', async (t) => {
  for (const approvalMode of [undefined, 'auto', 'ask']) {
    for (const risk of [undefined, 'read', 'reversible', 'irreversible', 'harmless']) {
      const chat = await calling(t, 'ag-ui', { risk, run() {} }, {}, { approvalMode });
      assert.equal(Boolean(chat.run.blocker), needsApproval({ risk }, approvalMode), `${approvalMode} ${risk}`);
    }
  }
  assert.throws(() => createSession({ url: '/', approvalMode: 'Ask' }), /"auto" or "ask"/);
});

test('nobody is asked about input that is not valid', async (t) => {
  const input = z.object({ to: z.email() });
  for (const [act, waits] of [
    [{ input, run: assert.fail }, 'awaiting_approval'],
    [{ input, description: 'A question' }, 'awaiting_input'],
  ]) {
    const bad = await calling(t, 'ai-sdk', act, { to: 'nobody' });
    assert.ok(bad.session.getTransitions().every(({ to }) => !to.startsWith('awaiting')));
    assert.match((await bad.history()).at(-1), /never ran.*to/);
    const good = await calling(t, 'ai-sdk', act, { to: 'ada@example.com' });
    assert.deepEqual([good.run.status, ...good.statuses], [waits, waits]);
  }
});

test('Stop during a slow check cancels the call for good', async (t) => {
  const validate = byHand();
  const chat = await calling(t, 'ag-ui', { input: { '~standard': { validate } }, run: assert.fail });
  await chat.act('stop');
  await validate.calls[0].resolve({ value: {} });
  assert.deepEqual([chat.statuses, chat.run.status], [['cancelled'], 'interrupted']);
});

for (const [account, told] of [
  [undefined, 'This call was cancelled and never ran.'],
  ['It was half way.', 'This call was stopped before it had any effect. The tool said: It was half way.'],
]) {
  test(`a tool that says it stopped before any effect leaves nothing to check: ${told}`, async (t) => {
    const run = (_, { signal }) =>
      new Promise((_, reject) => signal.addEventListener('abort', () => reject(new ToolCancelled(account))));
    const chat = await calling(t, 'ag-ui', { risk: 'reversible', run });
    await chat.act('stop');
    assert.deepEqual(chat.statuses, ['cancelled']);
    await chat.act('send', 'Go on');
    assert.equal(chat.request.body.messages.find(({ role }) => role === 'tool').content, told);
  });
}

test("an undo gets the call's input and output, and may fail", async (t) => {
  const undo = byHand();
  const chat = await calling(t, 'ai-sdk', { risk: 'reversible', run: () => 'tag 7', undo }, { name: 'red' });
  await chat.answerWith('Tagged.');
  await chat.act('undo', 'a');
  assert.deepEqual([undo.calls[0].question, undo.calls[0].context], [{ name: 'red' }, 'tag 7']);
  await undo.calls[0].reject(new Error('Locked'));
  assert.deepEqual([chat.tools[0].undo, chat.tools[0].undoError], ['failed', 'Locked']);
  await chat.act('undo', 'a');
  await undo.calls[1].resolve();
  assert.equal(chat.tools[0].undo, 'done');
});

test('each message carries fresh context, and earlier context stays as it was sent', async (t) => {
  let turn = 0;
  const context = () => [
    { label: 'Page', text: `page-${++turn}` },
    { label: 'Picture', mediaType: 'image/png', url: `data:image/png;base64,PICTURE${turn}` },
  ];
  const chat = openChat(t, 'ai-sdk', { context });
  const sent = () =>
    JSON.stringify(chat.request.body)
      .match(/page-\d|PICTURE\d/g)
      .sort();
  await chat.send('One');
  assert.deepEqual(sent(), ['PICTURE1', 'page-1']);
  await chat.answerWith('Seen.');
  await chat.send('Two');
  assert.deepEqual(sent(), ['PICTURE1', 'PICTURE2', 'page-1', 'page-2']);
  await chat.answerWith('Seen.');
  await chat.act('edit', chat.snapshot.messages[0].id, 'One again');
  assert.deepEqual(sent(), ['PICTURE1', 'page-1']);
  assert.deepEqual(
    chat.snapshot.messages[0].parts.map((part) => part.context),
    [undefined, 'Page', 'Picture'],
  );
});
