// The providers' streams and the native protocol through the server kit, which the session then stops and resumes.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { pending } from '../support/chat.mjs';
import { textOf } from '../support/snapshot.mjs';
import { Speaker } from '../support/speaker.mjs';
import { throughKit } from './support/kit.mjs';
import { reaches, until } from './support/sessions.mjs';

/** As a provider's client gives them, with no `[DONE]`. */
const objects = (...events) => events.flat(Infinity).filter((event) => typeof event === 'object');

const lineOf = ({ role, content }) => `${role}: ${content[0].text ?? content}`;

for (const protocol of ['openai-chat', 'openai-responses', 'anthropic']) {
  /** An agent that says "ha" twice, waits for `pause`, and says it once more. */
  const laughs = (pause = () => {}) =>
    async function* (context) {
      const say = new Speaker(protocol);
      yield* objects(say.start(), say.openText(), say.text('ha'), say.text('ha'));
      await pause(context);
      yield* objects(say.text('ha'), say.endText(), say.finish());
    };

  test(`${protocol}: an answer, and the turn after it`, async (t) => {
    const heard = [];
    const session = throughKit(
      t,
      protocol,
      laughs(({ body }) => heard.push((body.messages ?? body.input).map(lineOf))),
    );
    await session.send('Laugh');
    await session.send('Again');
    const snapshot = session.getSnapshot();
    assert.deepEqual([textOf(snapshot), snapshot.run.status, snapshot.diagnostics], ['hahahahahaha', 'done', []]);
    assert.deepEqual(heard[1], ['user: Laugh', 'assistant: hahaha', 'user: Again']);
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
    const say = new Speaker(protocol);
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

const token = (text) => ({ type: 'token', text });
const done = { type: 'done' };

test('native: a dropped stream resumes', async (t) => {
  const cut = async (response, { method }) =>
    method === 'POST' ? new Response((await response.text()).split(/(?<=\n\n)/, 2).join(''), response) : response;
  const session = throughKit(
    t,
    'native',
    async function* () {
      yield* [token('ha'), token('ha'), token('ha'), done];
    },
    cut,
  );
  await session.send('Laugh');
  assert.deepEqual([textOf(session.getSnapshot()), session.getSnapshot().run.status], ['hahaha', 'done']);
});

test("native: Stop is confirmed for a run that has the agent's own id", async (t) => {
  const session = throughKit(t, 'native', async function* ({ signal }) {
    yield { type: 'tool_started', operation: 'mail', correlationId: 'c1', runId: 'own' };
    await new Promise((resolve) => signal.addEventListener('abort', resolve));
  });
  session.send('Mail Ada');
  await reaches(session, 'running_tool');
  session.stop();
  assert.equal((await until(session, ({ run }) => run.stop !== 'requested')).run.stop, 'confirmed');
});

test('native: a decision reaches the agent', async (t) => {
  const session = throughKit(t, 'native', async function* ({ body }) {
    yield* body.decision
      ? [token(body.decision), done]
      : [{ type: 'approval_required', approvalId: 'a1', scope: ['mail:send'] }];
  });
  await session.send('Mail Ada');
  session.approve(session.getSnapshot().run.blocker.toolCallId);
  assert.equal(textOf(await reaches(session, 'done')), 'approved');
});
