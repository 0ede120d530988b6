// What a user does with the model. No check depends on its words, only on what becomes of them.
import assert from 'node:assert/strict';
import type { Tool } from 'runglass';
import { z } from 'zod';
import { type Conversation, textOf } from './conversation.ts';

export type Check = (open: (tools?: Record<string, Tool>) => Conversation) => Promise<void>;

const STORY = 'Tell me a long story about a lighthouse.';

/** The run is done, nothing went unread, and the answer is `before` and then the text that the official SDK reads. */
async function assertWhole(conversation: Conversation, before = ''): Promise<void> {
  const { run, diagnostics } = conversation.session.getSnapshot();
  assert.deepEqual(
    { status: run.status, error: run.error, diagnostics },
    { status: 'done', error: undefined, diagnostics: [] },
  );
  assert.equal(textOf(conversation.answer()), before + (await conversation.officialText()));
}

/** Sends the prompt, presses Stop after a few words, and gives the text that shows. */
async function stopEarly(conversation: Conversation): Promise<string> {
  const { session } = conversation;
  const { tokens } = conversation;
  let shown = '';
  conversation.tokens = 400;
  const unsubscribe = session.subscribe(() => {
    if (shown || textOf(conversation.answer()).length < 12) return;
    shown = textOf(conversation.answer());
    session.stop();
  });
  await session.send(STORY);
  unsubscribe();
  conversation.tokens = tokens;
  assert.deepEqual([session.getSnapshot().run.status, textOf(conversation.answer())], ['interrupted', shown]);
  return shown;
}

async function callTool(open: Parameters<Check>[0], risk: Tool['risk']) {
  const inputs: unknown[] = [];
  const run = (input: unknown) => inputs.push(input) && { sky: 'overcast' };
  const input = z.object({ city: z.enum(['Oslo', 'Paris']) });
  const conversation = open({ weather: { description: "Gives a city's weather.", risk, input, run } });
  Object.assign(conversation, { forcesCall: true, tokens: 40 });
  await conversation.session.send('Weather in Oslo?');
  const calls = () => conversation.answer()?.parts.filter((part) => part.type === 'tool') ?? [];
  assert.ok(calls().length > 0, `No call shows: ${JSON.stringify(conversation.session.getSnapshot().run)}`);
  return { conversation, calls, inputs };
}

export const CHECKS: Record<string, Check> = {
  async 'three turns'(open) {
    const conversation = open();
    for (const prompt of ['What is the capital of France?', 'Repeat this: café, 日本語, 🙂', 'Thank you.']) {
      await conversation.session.send(prompt);
      await assertWhole(conversation);
    }
    assert.equal(conversation.session.getSnapshot().messages.length, 6);
  },

  async 'a length limit'(open) {
    const conversation = Object.assign(open(), { tokens: 16 });
    await conversation.session.send(STORY);
    await assertWhole(conversation);
    // Not every server says that it has cut an answer at the limit.
    const isSaid = /reason": ?"(length|max_tokens|max_output_tokens)"/.test(conversation.exchanges[0]?.response ?? '');
    assert.equal(conversation.answer()?.finishReason, isSaid ? 'length' : 'stop');
  },

  async 'Stop, then Continue'(open) {
    const conversation = open();
    const shown = await stopEarly(conversation);
    await conversation.session.retry();
    await assertWhole(conversation, shown);
  },

  async 'Stop, then a new message'(open) {
    const conversation = open();
    await stopEarly(conversation);
    await conversation.session.send('What is the capital of France?');
    await assertWhole(conversation);
  },

  async 'a tool call'(open) {
    const { conversation, calls, inputs } = await callTool(open, 'read');
    assert.deepEqual(
      calls().map(({ status, input }) => [status, input]),
      inputs.map((input) => ['completed', input]),
    );
    assert.match(conversation.exchanges[1]?.request ?? '', /overcast/);
    await conversation.session.send('Thank you.');
    await assertWhole(conversation);
  },

  async 'a declined call'(open) {
    const { conversation, calls, inputs } = await callTool(open, 'irreversible');
    for (const { id } of calls()) await conversation.session.reject(id, 'Not now');
    assert.deepEqual([calls()[0]?.status, inputs, conversation.exchanges[1]?.status], ['rejected', [], 200]);
  },

  async 'a prompt that is too long, then an edit'(open) {
    const conversation = open();
    const { session } = conversation;
    await session.send('tide '.repeat(3000));
    const { run, messages } = session.getSnapshot();
    assert.match(run.error?.message ?? '', /context/i);
    await session.edit(messages[0]?.id ?? '', 'What is the capital of France?');
    await assertWhole(conversation);
  },
};
