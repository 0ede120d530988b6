// The requests of a session: the page's own fields, and credentials that lapse.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createSession } from 'runglass';
import { createBackend } from '../../web/session/backend.ts';
import { indented, isRoundedByParsing, itemsOf, membersOf, objectOf } from '../../web/session/json-text.ts';
import { until } from '../support/waiting.mjs';

const INPUT = '{"id":1234567890123456789,"rate":0.10000000000000000001,"note":"a \\"}],: \\\\"}';
const STREAM = [
  '{"type":"start"}',
  `{"type":"tool-input-available","toolCallId":"c","toolName":"refund","input":${INPUT}}`,
  '{"type":"tool-approval-request","toolCallId":"c","approvalId":"a"}',
  '{"type":"finish"}',
];

test('an approved call is posted digit for digit beside the fields of the page', async (t) => {
  const posted = [];
  const session = createSession({
    url: '/chat',
    body: { model: 'small', id: 'mine', trigger: undefined },
    async fetch(_url, { body }) {
      posted.push(body);
      return new Response(STREAM.map((event) => `data: ${event}\n\n`).join(''));
    },
  });
  t.after(session.dispose);
  await session.send('Refund it');
  await session.approve('c');
  assert.ok(posted[1].includes(INPUT), posted[1]);
  const { model, id, trigger, messages } = JSON.parse(posted[1]);
  assert.deepEqual([model, id, trigger, messages.length], ['small', 'mine', undefined, 2]);
  assert.equal(posted[1].match(/"id":"mine"/g).length, 1);
});

test('JSON text is taken apart and laid out as parsing would have it', () => {
  let seed = 7;
  const next = (below) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
  const word = () => Array.from({ length: next(4) }, () => '"\\{}[],: a'[next(10)]).join('');
  const some = (make) => Array.from({ length: next(4) }, make);
  const value = (depth) =>
    [
      word,
      () => (next(2000) - 1000) / 7,
      () => null,
      () => some(() => value(depth + 1)),
      () => Object.fromEntries(some(() => [word(), value(depth + 1)])),
    ][depth > 3 ? next(3) : next(5)]();
  for (let round = 0; round < 2000; round++) {
    const made = value(0);
    const json = JSON.stringify(made);
    assert.equal(indented(json), JSON.stringify(made, null, 2));
    assert.equal(isRoundedByParsing(json), false, json);
    if (json[0] === '{') assert.equal(objectOf(membersOf(json)), json);
    if (json[0] === '[')
      assert.deepEqual(
        itemsOf(json),
        made.map((item) => JSON.stringify(item)),
      );
  }
  const rounded = ['9007199254740993', '[1e999]', '{"a":1e-999}', '1.50', '1E3', '"9007199254740993"'];
  assert.deepEqual(rounded.map(isRoundedByParsing), [true, true, true, false, false, false]);
});

/** A backend that takes only the token `new`, and options that begin with `old`. */
function lapsed(renew) {
  const site = { token: 'old', renewals: 0, seen: [] };
  site.options = {
    url: '/chat',
    headers: () => ({ authorization: site.token }),
    onUnauthorized() {
      site.renewals++;
      return renew(site);
    },
    async fetch(url, { headers }) {
      site.seen.push(`${url} ${headers.authorization}`);
      if (headers.authorization !== 'new' || url === '/feedback') return new Response('', { status: 401 });
      const start = { type: 'start', messageId: 'm', messageMetadata: { traceId: 'trace' } };
      const events = [
        start,
        { type: 'text-start', id: 't' },
        { type: 'text-delta', id: 't', delta: 'Hi' },
        { type: 'finish' },
      ];
      return new Response(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
    },
  };
  return site;
}

const signIn = async (site) => void Object.assign(site, { token: 'new' });

for (const [name, renew, status, seen] of [
  ['renews the token', signIn, 'done', ['/chat old', '/chat new']],
  ['does not help', () => {}, 'error', ['/chat old', '/chat old']],
  ['gives false', () => false, 'error', ['/chat old']],
  ['throws', () => assert.fail('No token'), 'error', ['/chat old']],
]) {
  test(`a 401 where onUnauthorized ${name}`, async (t) => {
    const site = lapsed(renew);
    const session = createSession(site.options);
    t.after(session.dispose);
    await session.send('Hi');
    assert.deepEqual([session.getSnapshot().run.status, site.seen, site.renewals], [status, seen, 1]);
  });
}

test('requests that are refused together share one renewal, and an aborted one is not made again', async () => {
  let finish;
  const site = lapsed((site) =>
    new Promise((resolve) => {
      finish = resolve;
    }).then(() => signIn(site)),
  );
  const backend = createBackend(site.options);
  const stop = new AbortController();
  const asked = Promise.allSettled([backend.ask('/a', {}), backend.ask('/b', {}), backend.ask('/c', {}, stop.signal)]);
  await until(() => finish);
  stop.abort();
  finish();
  await asked;
  assert.deepEqual([site.renewals, site.seen.slice(3)], [1, ['/a new', '/b new']]);
});

test('feedback that gets 401 renews nothing', async (t) => {
  const site = lapsed(signIn);
  site.token = 'new';
  const session = createSession({ ...site.options, feedback: '/feedback' });
  t.after(session.dispose);
  await session.send('Hi');
  session.giveFeedback('m', { type: 'thumb', value: 'up' });
  await until(() => session.getSnapshot().messages[1].feedback.status === 'failed');
  assert.deepEqual([site.renewals, site.seen], [0, ['/chat new', '/feedback new']]);
});
