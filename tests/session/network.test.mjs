// Framing, transports, reconnecting and Retry-After.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createParser } from 'eventsource-parser';
import { createReducer } from 'runglass';
import { openChat, pending, startChat } from '../support/chat.mjs';
import { dialects, onEach } from '../support/dialects.mjs';
import { partsOf } from '../support/snapshot.mjs';
import { bytesOf, pieces, seeded, sse } from '../support/wire.mjs';

test('server-sent events are framed as eventsource-parser frames them', () => {
  const random = seeded(1);
  const pick = (list) => list[random(list.length)];
  const noise = [
    '',
    '',
    '',
    ':',
    ': note',
    'data',
    'data:',
    'data: ',
    'Data: 1',
    ' data: 1',
    'data : 1',
    'event: x',
    'retry: 9',
    'x',
  ];
  for (let round = 0; round < 400; round++) {
    const lines = Array.from({ length: 30 }, (_, index) => {
      const [head, tail] = ['{"type":"data-n",', `"data":"${index}: é😀\u2028"}`];
      return pick([
        [pick(noise)],
        [pick(noise)],
        [`data:${pick(['', ' ', '  '])}${head}${tail}`, ''],
        [`data: ${head}`, `data:${tail}`],
      ]);
    });
    const text = [':', ...lines.flat()].map((line) => line + pick(['\n', '\r\n', '\r'])).join('');
    const expected = [];
    const onEvent = ({ data }) => {
      try {
        expected.push(JSON.parse(data).data);
      } catch {}
    };
    // The oracle holds back a last CR until it sees what follows.
    createParser({ onEvent }).feed(`${text}:`);
    const reducer = createReducer();
    for (const piece of pieces(bytesOf(pick(['', '\uFEFF']) + text), () => 1 + random(30))) reducer.feed(piece);
    assert.deepEqual(
      partsOf(reducer.getSnapshot()).map(({ data }) => data),
      expected,
      JSON.stringify(text),
    );
    reducer.dispose();
  }
});

const forms = {
  objects: (events) => events,
  'JSON texts': (events) => events.map((event) => (typeof event === 'string' ? event : JSON.stringify(event, null, 1))),
  'SSE text': (events) => sse(events).match(/.{1,7}/gs),
  'SSE bytes': (events) => pieces(bytesOf(sse(events)), () => 3),
  'NDJSON bytes': (events) => [
    bytesOf(
      events
        .filter(({ type }) => type)
        .map((event) => JSON.stringify(event))
        .join('\r\n'),
    ).buffer,
  ],
};

for (const protocol of ['ai-sdk', 'ag-ui']) {
  for (const [name, form] of Object.entries(forms)) {
    test(`a transport may yield ${name} (${protocol})`, async (t) => {
      const say = dialects[protocol].speaker();
      async function* transport({ body }) {
        yield* form([say.start(), say.wholeText(`${body.messages.length} für dich`), say.finish()].flat(Infinity));
      }
      const chat = openChat(t, protocol, { transport });
      await chat.session.send('Hello');
      assert.deepEqual([chat.text, chat.run.status, chat.codes], ['1 für dich', 'done', []]);
    });
  }
}

test('a transport shows that its model loads, and hears of a stop', async (t) => {
  const [loaded, stopped] = [pending(), pending()];
  async function* transport({ loading, signal }) {
    signal.addEventListener('abort', stopped.resolve);
    loading({ text: 'Loading model', progress: 0.4 });
    await loaded;
    yield* [chat.say.start(), chat.say.openText(), chat.say.text('Half')].flat();
    await stopped;
    yield chat.say.text(' late');
  }
  const chat = openChat(t, 'ai-sdk', { transport });
  await chat.send();
  assert.deepEqual([chat.run.status, chat.run.loading], ['waiting', { text: 'Loading model', progress: 0.4 }]);
  loaded.resolve();
  await chat.settle();
  assert.deepEqual([chat.run.status, chat.run.loading], ['streaming', undefined]);
  await chat.act('stop');
  await stopped;
  assert.deepEqual([chat.text, chat.run.status], ['Half', 'interrupted']);
});

test('a transport that throws is a recoverable error that says why', async (t) => {
  const chat = await startChat(t, 'ai-sdk', { transport: () => Promise.reject(new Error('No WebGPU')) });
  assert.equal(chat.run.error.recoverable, true);
  assert.match(chat.run.error.message, /No WebGPU/);
});

async function dropped(t, protocol, options) {
  const chat = await startChat(t, protocol, { resume: '/resume?run={runId}', ...options });
  await chat.play(chat.say.start(), chat.say.openText(), chat.say.text('Half'));
  await chat.cut();
  return chat;
}

/** How long it takes until the next request goes. */
async function untilRequest(chat) {
  const [count, began] = [chat.requests.length, Date.now()];
  while (chat.requests.length === count && Date.now() - began < 60_000) await chat.wait(250);
  return Date.now() - began;
}

test('reconnecting backs off, gives up at its limit, and takes up again when asked', async (t) => {
  const chat = await dropped(t, 'ag-ui', { limits: { reconnects: 3 } });
  const waits = [];
  while (chat.connection === 'reconnecting') {
    waits.push(await untilRequest(chat));
    assert.deepEqual([chat.request.method, chat.request.url], ['GET', '/resume?run=run-m1']);
    await chat.refuse(503);
  }
  assert.deepEqual([waits, chat.run.error.code, chat.text], [[250, 500, 1000], 'connection_lost', 'Half']);
  await chat.act('resume');
  await chat.reply(chat.say.text(' and whole'), chat.say.endText(), chat.say.finish());
  assert.deepEqual([chat.run.status, await chat.told()], ['done', ['text: Half and whole']]);
});

test('a run that the server no longer has is not asked for again', async (t) => {
  for (const status of [204, 404]) {
    const chat = await dropped(t, 'ai-sdk');
    await untilRequest(chat);
    await chat.refuse(status);
    assert.deepEqual([chat.run.error.code, chat.connection], ['connection_lost', 'lost']);
  }
});

test("a reconnect honours the stream's `retry` and Retry-After", async (t) => {
  const chat = await startChat(t, 'ai-sdk', { resume: '/resume' });
  await chat.write('retry: 2000\n\n', ...chat.framed([chat.say.start()]));
  await chat.cut();
  assert.equal(await untilRequest(chat), 2000);
  await chat.refuse(429, '', { 'retry-after': '20' });
  assert.equal(await untilRequest(chat), 20_000);
});

test('a retry waits for Retry-After, in seconds or as a date', async (t) => {
  for (const header of [() => '7', () => new Date(Date.now() + 7000).toUTCString()]) {
    const chat = await startChat(t, 'ai-sdk');
    await chat.refuse(429, '', { 'retry-after': header() });
    assert.equal(chat.run.error.retryAt, Date.now() + 7000);
    await chat.act('retry');
    assert.equal(await untilRequest(chat), 7000);
  }
});

onEach('Stop works while reconnecting, and on a resumed stream', [], async (t, protocol) => {
  for (const resumed of [false, true]) {
    const cancel = t.mock.fn(() => ({ stopped: true }));
    const chat = await dropped(t, protocol, { cancel });
    if (resumed) await untilRequest(chat).then(() => chat.play(chat.say.text(' more')));
    await chat.act('stop');
    await chat.wait(60_000);
    assert.deepEqual([chat.run.stop, cancel.mock.callCount(), chat.connection], ['confirmed', 1, 'idle']);
    assert.deepEqual([chat.text, chat.requests.length], resumed ? ['Half more', 2] : ['Half', 1]);
  }
});

onEach('a replay may cut its deltas differently', [], async (t, protocol) => {
  const chat = await dropped(t, protocol);
  await untilRequest(chat);
  const say = dialects[protocol].speaker();
  await chat.reply(say.start(), say.openText(), say.text('Ha'), say.text('lf and whole'), say.endText(), say.finish());
  assert.deepEqual([chat.text, chat.parts.length, chat.run.status], ['Half and whole', 1, 'done']);
});

onEach(
  'the replay of a response after an approval keeps what came before it',
  ['ask', 'result', 'batchesDecisions'],
  async (t, protocol) => {
    const chat = await startChat(t, protocol, { resume: '/resume' });
    const { say } = chat;
    await chat.reply(say.start(), say.wholeText('May I?'), say.propose(['a'], 'send_email', {}));
    await chat.act('approve', 'a');
    const events = [say.start(), say.result('a', 'sent'), say.step(), say.openText(), say.text('Sent')];
    await chat.play(events);
    await chat.cut();
    await untilRequest(chat);
    await chat.reply(events, say.text('.'), say.endText(), say.finish());
    assert.deepEqual(await chat.told(), ['text: May I?', 'call a: {}', 'result a: sent', 'text: Sent.']);
  },
);

onEach(
  'a resumed stream may open with its start event, and then go on from the cursor',
  ['result'],
  async (t, protocol) => {
    const chat = await startChat(t, protocol, { resume: '/resume' });
    const { say } = chat;
    const start = [say.start()].flat();
    const head = chat.framed(
      [start, say.wholeText('One.'), say.step(), say.wholeCall('a', 'find'), say.result('a', 'x')],
      1,
    );
    await chat.write(...head);
    await chat.cut();
    await untilRequest(chat);
    await chat.play(start[0]);
    await chat.write(...chat.framed([say.step(), say.wholeText('Two.'), say.finish()], head.length + 1));
    assert.deepEqual([chat.parts.map(({ text }) => text), chat.run.status], [['One.', undefined, 'Two.'], 'done']);
  },
);

onEach('events with the same id count once, unless ids tell nothing apart', [], async (t, protocol) => {
  const chat = await startChat(t, protocol);
  const { say } = chat;
  await chat.play(say.start(), say.openText());
  const deltas = (...pairs) => pairs.flatMap(([id, text]) => chat.framed([say.text(text)], id));
  await chat.write(...deltas([1, 'a'], [1, 'a'], [5, 'a'], [1, 'a']));
  assert.equal(chat.text, 'aa');
  await chat.write(...deltas([5, 'b'], [5, 'b']));
  assert.equal(chat.text, 'aabb');
});

onEach('a silent connection shows as stale until it speaks', [], async (t, protocol) => {
  const chat = await startChat(t, protocol, { limits: { silenceMs: 1000 } });
  await chat.play(chat.say.start(), chat.say.openText(), chat.say.text('Half'));
  await chat.wait(1100);
  assert.deepEqual([chat.connection, chat.run.status], ['stale', 'streaming']);
  await chat.write(':\n');
  assert.equal(chat.connection, 'live');
});
