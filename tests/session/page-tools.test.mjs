// How a session checks and calls the page's own functions. tests/core/cases/page-tools.cases says when it does.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { z } from 'zod';
import { byHand, startChat } from '../support/chat.mjs';

async function calling(t, tool, input = {}) {
  const chat = await startChat(t, 'ag-ui', { tools: { act: tool } });
  await chat.reply(chat.say.start(), chat.say.wholeCall('a', 'act', input), chat.say.finish());
  return chat;
}

test('a page tool is offered with its schema, and runs on what the schema makes of the input', async (t) => {
  const run = byHand();
  const input = z.object({ city: z.string(), days: z.number().default(3) });
  const chat = await calling(t, { description: 'Forecast', risk: 'read', input, run }, { city: 'Oslo' });
  assert.match(JSON.stringify(chat.request.body.tools), /"act".*"Forecast".*"city"/);
  assert.deepEqual(run.calls[0].question, { city: 'Oslo', days: 3 });
  await run.calls[0].resolve({ sky: 'clear' });
  assert.equal((await chat.history()).at(-1), 'result a: {"sky":"clear"}');
});

test('bad input or a throw fails the call, and a tool that returns nothing completes it', async (t) => {
  for (const [tool, status, said] of [
    [{ input: z.object({ city: z.string() }), run: assert.fail }, 'failed', /never ran.*city/],
    [{ run: () => Promise.reject(new Error('Disk full')) }, 'failed', /Disk full/],
    [{ run() {} }, 'completed', /^result a/],
  ]) {
    const chat = await calling(t, { risk: 'read', ...tool });
    assert.deepEqual([chat.statuses, chat.run.status], [[status], 'waiting']);
    assert.match((await chat.history()).at(-1), said);
  }
});

test("Stop aborts a tool's signal, and what it then throws is no evidence", async (t) => {
  const run = byHand();
  const chat = await calling(t, { risk: 'reversible', run });
  await chat.act('stop');
  const { signal } = run.calls[0].context;
  assert.ok(signal.aborted);
  await run.calls[0].reject(signal.reason);
  assert.deepEqual([chat.statuses, chat.tools[0].outcomeUnknown], [['cancelling'], true]);
});

test('an argument named __proto__ is an ordinary one', async (t) => {
  const chat = await startChat(t, 'ag-ui');
  const { say } = chat;
  await chat.play(
    say.start(),
    say.call('a', 'act'),
    ['{"__proto__":{"a', '":"x', 'y"}}'].map((each) => say.args('a', each)),
  );
  assert.equal(JSON.stringify(chat.tools[0].input), '{"__proto__":{"a":"xy"}}');
  assert.equal(chat.tools[0].input.a, undefined);
});
