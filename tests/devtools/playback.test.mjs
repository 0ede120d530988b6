import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createDevtools } from 'runglass/devtools';
import { createScriptedBackend } from 'runglass/testing';
import { until } from '../support/waiting.mjs';

function open(t, options) {
  const devtools = createDevtools(options);
  devtools.speed(Infinity);
  t.after(devtools.dispose);
  return devtools;
}

const partsOf = (snapshot) => snapshot.messages.flatMap((message) => message.parts);
const callOf = (snapshot, name) => partsOf(snapshot).findLast((part) => part.name === name);

const settled = (devtools, name) => until(() => callOf(devtools.snapshot(), name).status !== 'cancelling');

/** The event after which the tool is at work. */
async function startOf(devtools, script, name, protocol) {
  await devtools.play(script, { protocol });
  return devtools.explain(name).steps.find(({ to }) => to === 'running').event;
}

test('help names every call', (t) => {
  const log = t.mock.method(console, 'log', () => {});
  const devtools = open(t);
  devtools.help();
  const [text] = log.mock.calls[0].arguments;
  const unnamed = Object.keys(devtools).filter((name) => !new RegExp(`  ${name}\\b`).test(text));
  assert.deepEqual(unnamed, ['help', 'subscribe', 'dispose']);
});

for (const protocol of ['ai-sdk', 'ag-ui']) {
  test(`${protocol}: the log of every script replays exactly`, async (t) => {
    const [devtools, other] = [open(t), open(t)];
    for (const { name } of devtools.scripts()) {
      await devtools.play(name, { protocol });
      const { session } = devtools;
      const { blocker } = session.getSnapshot().run;
      if (blocker) await session.approve(blocker.toolCallId);
      other.feed(devtools.exportLog());
      assert.deepEqual(other.snapshot(), session.getSnapshot(), name);
      assert.deepEqual(other.transitions(), session.getTransitions(), name);
    }
  });

  test(`${protocol}: stepping shows the states that goTo returns to`, async (t) => {
    const devtools = open(t);
    const seen = new Map();
    let position = await devtools.play('two-tools', { protocol, pauseAt: 0 });
    assert.deepEqual(position, { event: 0, events: 0, status: 'waiting', live: true, paused: true });
    while (devtools.snapshot().run.working) {
      seen.set(position.event, devtools.session.getSnapshot());
      position = await devtools.step();
    }
    assert.ok(seen.size > 20);
    assert.deepEqual([...seen.keys()], [...Array(seen.size).keys()]);
    for (const [event, snapshot] of seen) assert.deepEqual(devtools.goTo(event).messages, snapshot.messages);
    assert.equal(devtools.position().live, false);
    assert.equal(devtools.goTo().run.status, 'done');
  });

  test(`${protocol}: a stop comes at the event that was asked for, and can be explained`, async (t) => {
    const devtools = open(t);
    const event = await startOf(devtools, 'stop-sent', 'send_email', protocol);
    assert.equal((await devtools.play('stop-sent', { protocol, stopAt: event })).status, 'interrupted');
    await settled(devtools, 'send_email');
    const { status, steps } = devtools.explain('send_email');
    assert.deepEqual([status, steps.at(-2).to, steps.at(-2).event], ['completed', 'cancelling', event]);
  });

  test(`${protocol}: a drop loses the connection at that event, or is resumed`, async (t) => {
    const devtools = open(t);
    await devtools.play('two-tools', { protocol, pauseAt: 2 });
    assert.equal((await devtools.dropAt(6)).events, 6);
    assert.equal(devtools.snapshot().run.error.code, 'connection_lost');
    assert.equal((await devtools.play('two-tools', { protocol, dropAt: 6, resumable: true })).status, 'done');
  });

  test(`${protocol}: a goal past an approval is met in the next response`, async (t) => {
    const devtools = open(t);
    const { events } = await devtools.play('declined', { protocol });
    await devtools.play('declined', { protocol, stopAt: events + 4 });
    const { session } = devtools;
    await session.reject(session.getSnapshot().run.blocker.toolCallId);
    assert.equal(devtools.transitions().find(({ to }) => to === 'interrupted').event, events + 4);
  });

  test(`${protocol}: the next request is the one that then goes`, async (t) => {
    const devtools = open(t);
    const backend = createScriptedBackend({ pace: 0 });
    const session = devtools.createSession(backend.sessionOptions(protocol));
    await session.send('declined');
    const approval = { type: 'approve', toolCallId: session.getSnapshot().run.blocker.toolCallId };
    for (const [after, action] of [
      [approval, approval],
      ['Thanks', { type: 'send', text: 'Thanks' }],
    ]) {
      const foreseen = devtools.nextRequest(after);
      await session.dispatch(action);
      assert.deepEqual(foreseen, { body: backend.requests.at(-1).body });
    }
    assert.throws(devtools.pause, /only a script/);
  });
}

test('the page is given the session, a past state, and the session again', async (t) => {
  const shown = [];
  const devtools = open(t, { show: (store) => shown.push(store) });
  await devtools.play('no-results');
  devtools.goTo(1);
  assert.equal(shown[1].getSnapshot().run.working, true);
  devtools.goTo();
  assert.deepEqual(
    shown.map((store) => store === devtools.session),
    [true, false, true],
  );
});

test('the last event shows the present, with all that came after it', async (t) => {
  const devtools = open(t);
  for (const options of [{}, { stopAt: 5 }, { dropAt: 5 }, { pauseAt: 0 }]) {
    const position = await devtools.play('two-tools', options);
    assert.deepEqual(devtools.goTo(position.events), devtools.session.getSnapshot());
    assert.deepEqual(devtools.position(), position);
  }
});

test('clear ends a script, and leaves the devtools ready for another', async (t) => {
  const devtools = open(t);
  await devtools.play('two-tools', { pauseAt: 3 });
  assert.equal(devtools.script, 'two-tools');
  devtools.clear();
  assert.deepEqual([devtools.script, devtools.session, devtools.position().events], [undefined, undefined, 0]);
  assert.equal((await devtools.play('no-results')).status, 'done');
});

test('mistakes get a clear error and change nothing', async (t) => {
  const devtools = open(t);
  assert.throws(devtools.snapshot, /nothing is shown yet/);
  await assert.rejects(devtools.play('nope'), /the scripts are full-flow/);
  const position = await devtools.play('no-results');
  assert.throws(() => devtools.goTo(1000), /from 0 to \d+, not 1000/);
  assert.throws(() => devtools.speed(0), RangeError);
  assert.throws(() => devtools.explain('nope'), /no call with the id or name nope/);
  assert.throws(() => devtools.feed('data: {"type":"start"}\n\ndata: {oops'), { line: 3 });
  await assert.rejects(devtools.stopAt(1), RangeError);
  assert.deepEqual(devtools.position(), position);
});
