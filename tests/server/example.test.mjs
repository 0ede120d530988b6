// The first example of docs/server.md, as it is printed, on each AI SDK that it names.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { createSession } from 'runglass';
import { memoryStore } from 'runglass/server';
import { z } from 'zod';
import { latch, serve } from './support/http.mjs';
import { mockModel } from './support/mock-route.mjs';

const [, example] = /```js\n(.*?)```/s.exec(readFileSync(new URL('../../docs/server.md', import.meta.url), 'utf8'));

for (const [sdk, mock] of [
  ['ai-6', 'MockLanguageModelV3'],
  ['ai', 'MockLanguageModelV4'],
]) {
  const code = example.replace(
    /from '(.*)'/g,
    (_, name) => `from '${import.meta.resolve(name === 'ai' ? sdk : name)}'`,
  );
  const { chatRoute } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  const Model = (await import(`${sdk}/test`))[mock];

  async function open(t, options) {
    const execute = t.mock.fn(() => 'sent');
    const tools = { send_email: { inputSchema: z.object({ to: z.string() }), execute } };
    const model = mockModel(1, Model);
    const { url } = await serve(
      t,
      chatRoute({ model, tools, userIdOf: () => 'ada', store: memoryStore(), ...options }),
    );
    const session = createSession({ url, cancel: `${url}/cancel`, lookup: `${url}/lookup` });
    t.after(() => session.dispose());
    await session.send('Send it');
    const state = () => {
      const { run, messages } = session.getSnapshot();
      return [run.status, execute.mock.callCount(), messages.at(-1).parts.findLast(({ text }) => text)?.text];
    };
    return { session, state };
  }

  describe(sdk, () => {
    test('a tool asks before it runs, and the model answers after it', async (t) => {
      const { session, state } = await open(t);
      assert.deepEqual(state(), ['awaiting_approval', 0, undefined]);
      await session.approve(session.getSnapshot().run.blocker.toolCallId);
      assert.deepEqual(state(), ['done', 1, 'Done.']);
    });

    test('a tool that the server declares safe runs unasked, and the model answers after it', async (t) => {
      const { state } = await open(t, { risks: { send_email: { risk: 'read' } } });
      assert.deepEqual(state(), ['done', 1, 'Done.']);
    });

    test("a provider's error reaches onError once, and not the page", async (t) => {
      t.mock.method(console, 'error', () => {});
      const [error, errors, ended] = [new Error('key=secret'), [], latch()];
      const model = new Model({ doStream: () => Promise.reject(error) });
      const { session } = await open(t, { model, onError: (seen) => void errors.push(seen), onRunEnd: ended.open });
      assert.equal(session.getSnapshot().run.error.message, 'An error occurred on the server.');
      assert.deepEqual([(await ended).outcome, errors], ['failed', [error]]);
    });
  });
}
