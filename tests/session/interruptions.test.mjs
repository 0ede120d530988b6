// Every bundled script, stopped and cut off after each of its events, against the scripted backend's ledger.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { createSession } from 'runglass';
import { bundledScripts, createScriptedBackend } from 'runglass/testing';
import { historyIn } from '../support/history.mjs';
import { assertHonest, partsOf, textOf } from '../support/snapshot.mjs';

function connect(t, protocol, script, { resumable, ...options } = {}) {
  const backend = createScriptedBackend({ pace: 0, resumable });
  const session = createSession({ ...backend.sessionOptions(protocol), body: { script: script.name }, ...options });
  const snapshot = () => session.getSnapshot();
  const tools = () => partsOf(snapshot(), 'tool');

  async function until(condition) {
    for (let turns = 0; !condition(); turns++) {
      assert.ok(turns < 20_000, `it never came to ${condition}`);
      await setImmediate();
      t.mock.timers.tick(turns < 100 ? 1 : 20);
      assertHonest(snapshot());
    }
  }

  async function done(promise) {
    let isDone = false;
    promise.then(() => (isDone = true));
    await until(() => isDone);
    return promise;
  }

  /** Plays the user through to the end of the turn. */
  async function converse(begun, isOver = () => false) {
    await begun;
    while (snapshot().run.blocker && !isOver()) {
      await session[script.name === 'declined' ? 'reject' : 'approve'](snapshot().run.blocker.toolCallId);
    }
  }

  async function assertCardsMatchLedger() {
    await done(backend.idle());
    await until(() => tools().every(({ status }) => status !== 'cancelling'));
    const ledger = await done(backend.ledger());
    for (const { id, status, output } of tools()) {
      const entry = ledger.findLast(({ toolCallId }) => toolCallId === id.split('~')[0]);
      // Nobody looks up a declined call, so the ledger may have no word on it. Its effects are checked below.
      if (status !== 'rejected') assert.equal(status, entry?.status ?? 'cancelled', id);
      if (status === 'completed') assert.deepEqual(output, entry.output);
    }
    for (const { toolCallId } of backend.effects) {
      assert.equal(tools().find(({ id }) => id === toolCallId)?.status, 'completed', `${toolCallId} took effect`);
    }
  }

  async function assertNextRequestIsTrue(ask) {
    const cards = tools();
    const before = backend.requests.length;
    await done(converse(ask()));
    const runs = backend.requests.filter(({ route }) => route === 'run');
    assert.deepEqual(new Set(runs.map(({ status }) => status)), new Set([200]));
    const lines = await historyIn[protocol](backend.requests.slice(before).find((each) => runs.includes(each)).body);
    for (const { id, status, output, error } of cards) {
      const said = lines.find((line) => /^(result|denied)/.test(line) && line.includes(` ${id}: `));
      if (status === 'completed') assert.equal(said, `result ${id}: ${JSON.stringify(output)}`);
      if (status === 'failed') assert.equal(said, `result ${id}: ${error}`);
      if (status === 'rejected') assert.match(said, /user declined/);
      if (status === 'cancelled') assert.match(said ?? 'never ran', /never ran/);
    }
    return lines;
  }

  return { backend, session, snapshot, until, done, converse, assertCardsMatchLedger, assertNextRequestIsTrue };
}

/** Runs `check` once for each event of the script's whole turn. */
function afterEachEvent(title, options, check) {
  for (const protocol of ['ai-sdk', 'ag-ui']) {
    for (const script of bundledScripts) {
      test(`${title}: ${script.name} (${protocol})`, async (t) => {
        t.mock.timers.enable({ apis: ['setTimeout', 'Date'] });
        const whole = connect(t, protocol, script, options);
        await whole.done(whole.converse(whole.session.send(script.prompt)));
        assert.ok(whole.backend.sent > 5);
        for (let event = 1; event < whole.backend.sent; event++) {
          const each = connect(t, protocol, script, options);
          await check({ ...each, script, event, whole }).catch((error) => {
            error.message = `After event ${event}: ${error.message}`;
            throw error;
          });
          each.session.dispose();
        }
      });
    }
  }
}

const emailsOf = ({ effects }) => effects.filter(({ name }) => name === 'send_email').length;

afterEachEvent('Stop', {}, async ({ backend, session, snapshot, done, converse, script, event, ...check }) => {
  let held = false;
  const holding = backend.hold(event).then(() => (held = true));
  converse(session.send(script.prompt), () => held);
  await done(holding);
  const shown = textOf(snapshot());
  const couldStop = snapshot().run.allowed.includes('stop');
  session.stop();
  assertHonest(snapshot());
  if (couldStop) assert.equal(snapshot().run.status, 'interrupted');
  backend.release();
  await check.assertCardsMatchLedger();
  assert.equal(textOf(snapshot()), shown);
  const endsInText = snapshot().run.status === 'interrupted' && partsOf(snapshot()).at(-1)?.type === 'text';
  const lines = await check.assertNextRequestIsTrue(() => session.send('Thanks', { body: { script: 'no-results' } }));
  if (endsInText) assert.match(lines.at(-2), /interrupted/);
});

afterEachEvent('a cut, then Retry', {}, async ({ backend, session, snapshot, done, converse, script, ...check }) => {
  backend.drop(check.event);
  await done(converse(session.send(script.prompt)));
  for (let tries = 0; snapshot().run.status === 'error'; tries++) {
    assert.ok(tries < 3 && snapshot().run.error.recoverable);
    assert.equal(snapshot().connection.status, 'lost');
    await check.until(() => snapshot().run.allowed.includes('retry'));
    await check.assertNextRequestIsTrue(session.retry);
  }
  assert.equal(snapshot().run.status, 'done');
  await check.assertCardsMatchLedger();
  assert.equal(emailsOf(backend), emailsOf(check.whole.backend));
});

const contentOf = (snapshot) =>
  partsOf(snapshot).map(({ type, text, name, status, input, output }) => ({ type, text, name, status, input, output }));

afterEachEvent('a cut, then resume', { resumable: true }, async ({ backend, session, snapshot, whole, ...check }) => {
  backend.drop(check.event);
  await check.done(check.converse(session.send(check.script.prompt)));
  assert.equal(snapshot().run.status, 'done');
  assert.deepEqual(contentOf(snapshot()), contentOf(whole.snapshot()));
  assert.deepEqual(snapshot().diagnostics, []);
  assert.equal(backend.effects.length, whole.backend.effects.length);
});
