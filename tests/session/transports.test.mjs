// A function that takes the place of HTTP.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openChat, pending, startChat } from '../support/chat.mjs';
import { Speaker } from '../support/speaker.mjs';
import { bytesOf, pieces, sse } from '../support/wire.mjs';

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
      const say = new Speaker(protocol);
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
    yield* chat.say.text(' late');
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

test('a transport that goes on after Stop does not reach the next run', async (t) => {
  const streams = [];
  const fetch = async () => new Response(new ReadableStream({ start: (controller) => streams.push(controller) }));
  const chat = openChat(t, 'ai-sdk', { transport: async () => (await fetch()).body });
  const { say } = chat;
  const deliver = async (index, ...events) => {
    streams[index].enqueue(chat.framed(events).join(''));
    await chat.settle();
  };
  await chat.send();
  await deliver(0, say.start(), say.openText(), say.text('Old'));
  const late = [say.text(' late'), say.endText(), say.finish()];
  await chat.act('stop');
  await chat.send('Again');
  await deliver(1, say.start(), say.openText(), say.text('New'));
  await deliver(0, late);
  assert.deepEqual([chat.text, chat.run.status, streams.length], ['OldNew', 'streaming', 2]);
});
