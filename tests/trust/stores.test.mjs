// Memory, notifications and the edit ratio, with no page.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createMemory } from 'runglass/memory';
import { createNotifications } from 'runglass/notifications';
import { editRatio } from 'runglass/trust';
import { until } from '../support/waiting.mjs';

const words = (name, length) => Array.from({ length }, (_, index) => `${name}${index}`);

test('120 of 200 words is an edit ratio of 0.6, and drafts past the limit are refused', () => {
  const original = words('a', 200);
  const edited = original.map((word, index) => (index % 5 < 3 ? `b${index}` : word));
  assert.equal(editRatio(original.join(' '), edited.join(' ')), 0.6);
  assert.throws(() => editRatio('a '.repeat(100_001), 'b'), RangeError);
  assert.throws(() => editRatio('a'), TypeError);
});

test('a memory changes at once, and a refusal takes back that change alone', async () => {
  const replies = [];
  const memories = ['one', 'two'].map((text) => ({ id: text, text }));
  const memory = createMemory({
    backend: ({ action }) => (action === 'list' ? { memories } : new Promise((resolve) => replies.push(resolve))),
  });
  const texts = () => memory.getSnapshot().memories.map(({ text, pending }) => (pending ? `${text}?` : text));
  const reply = async (value) => (await until(() => replies.shift()))(value);
  await memory.load();

  const changes = [memory.delete('one'), memory.edit('two', 'first'), memory.edit('two', 'second')];
  assert.deepEqual(texts(), ['second?']);
  await reply({ error: { message: 'Locked.' } });
  assert.equal(await changes[0], false);
  assert.deepEqual(texts(), ['one', 'second?']);
  assert.deepEqual(memory.getSnapshot().problem, {
    action: 'delete',
    id: 'one',
    message: 'Locked.',
    unconfirmed: false,
  });
  await reply({});
  await reply({ error: {} });
  assert.deepEqual(await Promise.all(changes), [false, true, false]);
  assert.deepEqual(texts(), ['one', 'first']);
});

test('a change whose reply is lost is checked against the server', async () => {
  let memories = [{ id: 'a', text: 'one' }];
  const memory = createMemory({
    backend({ action }) {
      if (action === 'list') return { memories };
      memories = [];
      throw new Error('The connection dropped.');
    },
  });
  await memory.load();
  assert.equal(await memory.delete('a'), false);
  await until(() => memory.getSnapshot().memories.length === 0);
  assert.equal(memory.getSnapshot().problem.unconfirmed, true);
});

function notifier(options) {
  const kept = new Map();
  const storage = { getItem: (key) => kept.get(key) ?? null, setItem: (key, value) => kept.set(key, value) };
  const clock = { time: '2030-03-01T14:30:00Z' };
  const open = (more) => createNotifications({ storage, now: () => Date.parse(clock.time), ...options, ...more });
  let count = 0;
  const offer = (to, type = 'tips') => to.offer({ id: `n${++count}`, type, title: 'Sample' });
  return { kept, clock, open, offer };
}

test("three show in the user's day, over all tabs, and the rest go to the digest", () => {
  const { clock, open, offer } = notifier({ timeZone: 'Asia/Tokyo' });
  const tabs = [open(), open()];
  assert.deepEqual(
    [0, 1, 0, 1].map((tab) => offer(tabs[tab])),
    ['shown', 'shown', 'shown', 'digest'],
  );
  assert.equal(tabs[0].offer({ id: 'n1', type: 'tips', title: 'Again' }), 'duplicate');
  clock.time = '2030-03-01T15:00:00Z';
  assert.deepEqual(
    [0, 0, 0].map(() => offer(tabs[0])),
    ['shown', 'shown', 'shown'],
  );
  assert.equal(offer(open({ timeZone: 'America/New_York' })), 'digest');
  assert.equal(open().getSnapshot().digest.length, 2);
});

test('a muted category spends no budget, and clicks count once, by type and send hour', () => {
  const { clock, open, offer } = notifier({ timeZone: 'UTC', budget: 4 });
  const notifications = open();
  offer(notifications);
  offer(notifications);
  offer(notifications, 'news');
  notifications.mute('news');
  assert.equal(offer(notifications, 'news'), 'muted');
  clock.time = '2030-03-01T18:00:00Z';
  notifications.click('n1');
  notifications.click('n1');
  notifications.unmute('news');
  assert.equal(notifications.offer({ id: 'x', type: 'news', title: 'T', url: 'javascript:void 0' }), 'shown');
  const { shown, clickThrough } = notifications.getSnapshot();
  assert.deepEqual(
    shown.map(({ id, url }) => url ?? id),
    ['n2', 'n3', 'x'],
  );
  assert.deepEqual(clickThrough, [
    { type: 'tips', hour: 14, sent: 2, clicked: 1, rate: 0.5 },
    { type: 'news', hour: 14, sent: 1, clicked: 0, rate: 0 },
    { type: 'news', hour: 18, sent: 1, clicked: 0, rate: 0 },
  ]);
});

test('the budget holds when storage is damaged or full, and bad input is named', () => {
  const { kept, open, offer } = notifier({ budget: 1 });
  const full = open({ storage: { getItem: () => '{}', setItem: () => assert.fail('Full.') } });
  kept.set('runglass-notifications', '{"shown":7');
  for (const notifications of [open(), full])
    assert.deepEqual([offer(notifications), offer(notifications)], ['shown', 'digest']);
  assert.throws(() => full.offer({ id: 1, type: 't', title: 'T' }), /needs `id`/);
  assert.throws(() => open({ timeZone: 'Nowhere' }), RangeError);
});
