// The providers' streams through the server kit, which the session then stops and resumes.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { pending } from '../support/chat.mjs';
import { dialects } from '../support/dialects.mjs';
import { throughKit } from './support/kit.mjs';
import { textOf, until } from './support/streams.mjs';

/** As a provider's client gives them, with no `[DONE]`. */
const objects = (...events) => events.flat(Infinity).filter((event) => typeof event === 'object');

for (const protocol of ['openai-chat', 'openai-responses', 'anthropic']) {
  const { speaker, history } = dialects[protocol];

  /** An agent that says "ha" twice, waits for `pause`, and says it once more. */
  const laughs = (pause = () => {}) =>
    async function* (context) {
      const say = speaker();
      yield* objects(say.start(), say.openText(), say.text('ha'), say.text('ha'));
      await pause(context);
      yield* objects(say.text('ha'), say.endText(), say.finish());
    };

  test(`${protocol}: an answer, and the turn after it`, async (t) => {
    const heard = [];
    const session = throughKit(
      t,
      protocol,
      laughs(({ body }) => heard.push(history(body))),
    );
    await session.send('Laugh');
    await session.send('Again');
    const snapshot = session.getSnapshot();
    assert.deepEqual([textOf(snapshot), snapshot.run.status, snapshot.diagnostics], ['hahahahahaha', 'done', []]);
    assert.deepEqual(heard[1], ['user: Laugh', 'text: hahaha', 'user: Again']);
  });

  test(`${protocol}: Stop reaches the agent, and is confirmed`, async (t) => {
    const aborted = pending();
    const session = throughKit(
      t,
      protocol,
      laughs(({ signal }) => once(signal, 'abort').then(aborted.resolve)),
    );
    session.send('Laugh');
    await until(session, (snapshot) => textOf(snapshot) === 'haha');
    session.stop();
    await aborted;
    const snapshot = await until(session, ({ run }) => run.stop !== 'requested');
    assert.deepEqual([textOf(snapshot), snapshot.run.status, snapshot.run.stop], ['haha', 'interrupted', 'confirmed']);
  });

  test(`${protocol}: a stream that drops after any event resumes`, async (t) => {
    const say = speaker();
    const length = objects(say.start(), say.openText(), say.endText(), say.finish()).length + 3;
    const cuts = Array.from({ length: length - 1 }, async (_, index) => {
      const methods = [];
      const session = throughKit(t, protocol, laughs(), async (response, { method }) => {
        methods.push(method);
        if (method !== 'POST') return response;
        return new Response(
          (await response.text())
            .split(/(?<=\n\n)/)
            .filter((frame) => frame.includes('data:'))
            .slice(0, index + 1)
            .join(''),
          response,
        );
      });
      await session.send('Laugh');
      const snapshot = session.getSnapshot();
      assert.deepEqual(
        [textOf(snapshot), snapshot.run.status, snapshot.diagnostics, methods],
        ['hahaha', 'done', [], ['POST', 'GET']],
      );
    });
    await Promise.all(cuts);
  });
}
