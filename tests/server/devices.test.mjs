// Two devices that go on with the same answer do each job once, and what a user really asks for still runs.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { HttpAgent } from '@ag-ui/client';
import { createSession } from 'runglass';
import { until } from '../support/waiting.mjs';
import { jobRoute } from './support/devices.mjs';
import { latch, prompt, serve, storeWith } from './support/http.mjs';

const EMAIL = ['send_email', 'ada'];
const TICKET = ['create_ticket', 'ops'];
const ONCE_EACH = ['send_email ada', 'create_ticket ops'];
const times = (count) => Array(count).fill('create_ticket ops');

/** Each device talks to its own server. The second gets a copy of the first one's history. */
async function twoDevices(t, options, { threadIds = ['t', 't'] } = {}) {
  const route = jobRoute(options);
  const urls = await Promise.all(route.servers.map(async (kit) => (await serve(t, kit)).url));
  function open(place, messages) {
    const url = urls[place];
    const routes = { url, cancel: `${url}/cancel`, lookup: `${url}/lookup` };
    const session = createSession({ ...routes, protocol: options.protocol, threadId: threadIds[place], messages });
    t.after(() => session.dispose());
    const run = () => session.getSnapshot().run;
    const cards = () =>
      session.getSnapshot().messages.flatMap(({ parts }) => parts.filter(({ type }) => type === 'tool'));
    return {
      session,
      run,
      cards,
      receipts: () => cards().flatMap(({ status, output }) => (status === 'completed' ? output : [])),
      approve: () => session.approve(cards().at(-1).id),
      reaches: (status) => until(() => run().status === status),
    };
  }
  return { ...route, open };
}

/** Has the kit ask about the email, and gives two devices that each show the question. */
async function bothAsked(t, options, more) {
  const app = await twoDevices(t, { jobs: [EMAIL, TICKET], ...options }, more);
  const body = { id: 't', runId: 'ask', trigger: 'submit-message', messages: [prompt('Do it')] };
  const events = await (await (await serve(t, app.servers[0])).run(body)).read();
  const { toolCallId, input } = events.find(({ type }) => type === 'tool-input-available');
  const { approvalId: id } = events.find(({ type }) => type === 'tool-approval-request');
  const part = { type: 'tool-send_email', toolCallId, input, state: 'approval-requested', approval: { id } };
  const messages = [prompt('Do it'), { id: 'm', role: 'assistant', parts: [{ type: 'step-start' }, part] }];
  return { ...app, devices: [0, 1].map((place) => app.open(place, messages)) };
}

/** Posts an AI SDK request that has the user's message and nothing of an answer, and reads it to its end. */
async function poster(t, options) {
  const route = jobRoute({ jobs: [TICKET], ...options });
  const apps = await Promise.all(route.servers.map((kit) => serve(t, kit)));
  let runs = 0;
  async function post(body) {
    const request = { runId: `r${runs}`, trigger: 'submit-message', messages: [prompt('Do it')], ...body };
    return (await apps[runs++ % 2].run(request)).read();
  }
  return { ...route, ...apps[0], post };
}

const outputsOf = (events) => events.flatMap(({ type, output }) => (type === 'tool-output-available' ? output : []));

describe('both devices approve one call', () => {
  for (const [name, options, more] of [
    ['with fresh call ids', {}],
    ['with a model that reuses its call id', { reusesIds: true }],
    ['with tools that run ahead of the stream', { smooth: true }],
    ['under two thread ids', {}, { threadIds: ['load-1', 'load-2'] }],
  ]) {
    test(`the next call runs once, and both get its result, ${name}`, async (t) => {
      const { devices, effects, servers } = await bothAsked(t, options, more);
      for (const device of devices) {
        device.approve();
        await device.reaches('done');
        assert.deepEqual(device.receipts(), ['receipt 1', 'receipt 2']);
      }
      assert.deepEqual(effects, ONCE_EACH);
      assert.equal((await servers[0].readOperations('sample-user', 't')).length, more ? 1 : 2);
    });

    test(`a next call with other arguments is barred, and Retry goes on from the first, ${name}`, async (t) => {
      const { devices, effects } = await bothAsked(t, { ...options, varies: true }, more);
      const [first, second] = devices;
      first.approve();
      await first.reaches('done');
      second.approve();
      await second.reaches('error');
      assert.match(second.run().error.message, /already called create_ticket/);
      assert.deepEqual(second.cards().at(-1).input, first.cards().at(-1).input);
      assert.deepEqual(second.receipts(), ['receipt 1', 'receipt 2']);
      second.session.retry();
      await second.reaches('done');
      assert.deepEqual([effects, second.receipts()], [ONCE_EACH, ['receipt 1', 'receipt 2']]);
    });
  }

  test('a Stop while the second waits for the first one’s call leaves that call alone', async (t) => {
    const done = latch();
    const { devices, effects } = await bothAsked(t, { work: (name) => name === 'create_ticket' && done });
    const [first, second] = devices;
    first.approve();
    await until(() => effects.length === 2);
    second.approve();
    await until(() => second.cards()[1]?.status === 'running');
    second.session.stop();
    await until(() => second.cards()[1].status === 'cancelled');
    done.open();
    await first.reaches('done');
    second.session.retry();
    await second.reaches('done');
    assert.deepEqual([effects, second.receipts()], [ONCE_EACH, ['receipt 1', 'receipt 2']]);
  });
});

test('both devices decline a call under two thread ids, approve its second try, and it runs once', async (t) => {
  const { devices, effects } = await bothAsked(t, {}, { threadIds: ['load-1', 'load-2'] });
  for (const device of devices) {
    device.session.reject(device.cards()[0].id);
    await until(() => device.cards()[1]?.status === 'awaiting_approval' && device.run().status === 'awaiting_approval');
  }
  for (const device of devices) {
    device.approve();
    await device.reaches('done');
    assert.deepEqual(device.receipts(), ['receipt 1', 'receipt 2']);
  }
  assert.deepEqual(effects, ONCE_EACH);
});

describe('both devices retry a turn that brought nothing', () => {
  for (const varies of [false, true]) {
    test(`at the same time on two servers, with ${varies ? 'other' : 'the same'} arguments`, async (t) => {
      for (let round = 0; round < 8; round++) {
        let appends = round;
        const store = storeWith(() => new Promise((resolve) => setTimeout(resolve, (appends++ * 7) % 4)));
        const { post, effects } = await poster(t, { store, varies });
        const replies = await Promise.all([post(), post(), post()]);
        assert.deepEqual(replies.map(outputsOf), Array(3).fill(['receipt 1']));
        assert.deepEqual(effects, times(1));
      }
    });
  }

  test('a job of two equal calls is done twice, and not four times', async (t) => {
    const { post, effects } = await poster(t, { jobs: [TICKET, TICKET], reusesIds: true });
    for (const _ of [1, 2]) assert.deepEqual(outputsOf(await post()), ['receipt 1', 'receipt 2']);
    assert.deepEqual(effects, times(2));
  });

  for (const varies of [false, true]) {
    test(`a first call whose outcome is unknown is not repeated${varies ? ' in other words' : ''}`, async (t) => {
      const work = () => Promise.reject(new DOMException('Too slow.', 'TimeoutError'));
      const { post, effects, cancel } = await poster(t, { work, varies });
      for (const _ of [1, 2]) assert.equal((await post()).at(-1).type, 'error');
      const { operations } = await cancel({ runId: 'r1' });
      assert.deepEqual([effects, operations.at(-1).status], [times(1), 'unknown']);
    });
  }

  test('a call whose server died before it started is no reason to wait', async (t) => {
    let isDead = true;
    const store = storeWith((text) => {
      if (isDead && /"type":"(start|finished)"/.test(text)) throw new Error('The server died.');
    });
    const { post, effects } = await poster(t, { store, limits: { leaseMs: 300 } });
    await post();
    isDead = false;
    assert.deepEqual([outputsOf(await post()), effects], [['receipt 1'], times(1)]);
  });
});

describe('a device that is behind', () => {
  const message = (protocol, role, text) => ({
    id: text,
    role,
    ...(protocol === 'ag-ui' ? { content: text } : { parts: [{ type: 'text', text }] }),
  });
  /** The kit has answered the last message with no call, and each device has a copy of that. */
  async function copies(t, protocol) {
    const jobs = [];
    const app = await twoDevices(t, { protocol, jobs, reusesIds: true });
    const history = ['Hi', 'Hello', 'Do it', 'Shall I?'].map((text, index) =>
      message(protocol, index % 2 ? 'assistant' : 'user', text),
    );
    await app.open(0, history).session.regenerate();
    jobs.push(TICKET);
    return { ...app, devices: [0, 1].map((place) => app.open(place, history)) };
  }
  const moves = {
    regenerates: ({ session }) => session.regenerate(),
    edits: ({ session }) => session.edit('Do it', 'Do it now'),
    'says to go on': ({ session }) => session.send('Go on'),
  };

  for (const protocol of ['ai-sdk', 'ag-ui']) {
    for (const [first, second] of Object.keys(moves).flatMap((a) => Object.keys(moves).map((b) => [a, b]))) {
      test(`${protocol}: is shown the call when one ${first} and the other ${second}`, async (t) => {
        const { devices, effects } = await copies(t, protocol);
        await moves[first](devices[0]);
        await moves[second](devices[1]);
        assert.match(devices[1].run().error.message, /already called create_ticket/);
        await devices[1].session.retry();
        assert.deepEqual([effects, devices[1].run().status], [times(1), 'done']);
        assert.deepEqual(devices[1].receipts(), ['receipt 1']);
      });
    }
  }

  test('is shown the call that answered a message which it has with no answer', async (t) => {
    const app = await twoDevices(t, { jobs: [TICKET] });
    const devices = [0, 1].map((place) => app.open(place, [message('ai-sdk', 'user', 'Do it')]));
    await devices[0].session.regenerate();
    await devices[1].session.send('Go on');
    assert.match(devices[1].run().error.message, /already called create_ticket/);
    assert.deepEqual(app.effects, times(1));
  });

  test('is shown a call that the other made after a message which never reached the server', async (t) => {
    const { devices, effects, open } = await copies(t, 'ai-sdk');
    const texts = ['Hi', 'Hello', 'Do it', 'Shall I?', 'Lost on its way'];
    const history = texts.map((text, index) => message('ai-sdk', index % 2 ? 'assistant' : 'user', text));
    await open(0, history).session.send('Go on');
    await devices[1].session.regenerate();
    assert.match(devices[1].run().error.message, /already called create_ticket/);
    assert.deepEqual(effects, times(1));
  });
});

describe('one device that starts again from `messages`', () => {
  const withoutCalls = (message) => ({ ...message, parts: message.parts.filter(({ type }) => type === 'text') });
  for (const [name, keep] of Object.entries({
    'with the shown branch alone': (messages) => messages,
    'without its calls': (messages) => messages.map(withoutCalls),
    'without its older turns': (messages) => messages.slice(2),
    'with none': () => [],
  })) {
    test(`${name} is told of no call`, async (t) => {
      let history;
      const onRun = (body) => {
        history = body.messages;
      };
      const app = await twoDevices(t, { jobs: [TICKET], onRun });
      const before = app.open(0);
      await before.session.send('Do it');
      before.session.regenerate();
      await before.session.confirm();
      await before.session.send('And again');
      app.state.isProviderDown = true;
      await before.session.send('This request only brings the history');
      app.state.isProviderDown = false;
      const after = app.open(1, keep(history.slice(0, -1)));
      await after.session.send('Once more');
      assert.deepEqual([after.run().status, app.effects], ['done', times(4)]);
    });
  }
});

describe('what still runs', () => {
  for (const [name, body] of Object.entries({
    'a regeneration': { trigger: 'regenerate-message' },
    'an edit that keeps the message’s id': { messageId: 'u' },
    'a new message': { messages: [prompt('Do it', 'u2')] },
    'a request that does not say what it is': { trigger: undefined },
    'another thread': { id: 'other' },
  })) {
    test(name, async (t) => {
      const { post, effects } = await poster(t);
      await post();
      await post(body);
      assert.deepEqual(effects, times(2));
    });
  }

  test('the retry of a regeneration', async (t) => {
    const { post, effects, state } = await poster(t);
    await post();
    state.isProviderDown = true;
    await post({ trigger: 'regenerate-message' });
    state.isProviderDown = false;
    await post({ messages: [prompt('Do it'), { id: 'm2', role: 'assistant', parts: [{ type: 'text', text: 'On' }] }] });
    assert.deepEqual(effects, times(2));
  });

  test('a tool that only reads', async (t) => {
    const { post, effects } = await poster(t, { risks: { create_ticket: { risk: 'read' } } });
    await Promise.all([post(), post()]);
    assert.deepEqual(effects, times(2));
  });

  test('a call whose twin was barred', async (t) => {
    const { post, effects, lookup } = await poster(t, { reusesIds: true });
    await lookup({ runId: 'r0', toolCallId: 'c' });
    await post({ runId: 'r0' });
    assert.deepEqual([outputsOf(await post()).length, effects], [1, times(1)]);
  });

  for (const protocol of ['ai-sdk', 'ag-ui']) {
    test(`${protocol}: equal calls that the model makes knowingly, and again after a regeneration`, async (t) => {
      const app = await twoDevices(t, { protocol, jobs: [TICKET, EMAIL, TICKET, EMAIL], reusesIds: true });
      const device = app.open(0);
      async function finish() {
        for (const cards of [2, 4]) {
          await until(() => device.run().status === 'awaiting_approval' && device.cards().length === cards);
          device.approve();
        }
        await device.reaches('done');
      }
      device.session.send('Do it');
      await finish();
      device.session.regenerate();
      device.session.confirm();
      await finish();
      assert.deepEqual(device.receipts(), ['receipt 5', 'receipt 6', 'receipt 7', 'receipt 8']);
    });
  }
});

for (const varies of [false, true]) {
  test(`AG-UI: both approve, and the next call runs once with ${varies ? 'other' : 'the same'} arguments`, async (t) => {
    const { servers, effects } = jobRoute({ protocol: 'ag-ui', jobs: [EMAIL, TICKET], varies });
    const [url, otherUrl] = await Promise.all(servers.map(async (kit) => (await serve(t, kit)).url));
    const first = new HttpAgent({ url, initialMessages: [{ id: 'u', role: 'user', content: 'Do it' }] });
    await first.runAgent();
    const second = new HttpAgent({ url: otherUrl, threadId: first.threadId, initialMessages: first.messages });
    const resume = [{ interruptId: first.pendingInterrupts[0].id, status: 'resolved', payload: { approved: true } }];
    await first.runAgent({ resume });
    const errors = [];
    await second.runAgent({ resume }, { onRunErrorEvent: ({ event }) => void errors.push(event.code) });
    await second.runAgent();
    const receipts = second.messages.filter(({ role, content }) => role === 'tool' && content.startsWith('receipt'));
    assert.deepEqual([effects, receipts.length, errors], [ONCE_EACH, 2, varies ? ['missed_call'] : []]);
  });
}
