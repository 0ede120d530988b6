import assert from 'node:assert/strict';
import { test } from 'node:test';
import { en } from 'runglass/strings';
import { createThreads } from 'runglass/threads';
import { supportRoute } from '../../tools/backend/support/route.ts';
import { until } from '../support/waiting.mjs';

/** A new request to the support agent. Each step gives the answer's calls and text, once it rests. */
async function request(t, body) {
  const route = supportRoute(async () => {}, {});
  const fetch = (url, init) => route(new Request(new URL(url, 'http://localhost'), init));
  const threads = createThreads({
    server: '/api/support',
    session: { fetch, body, tools: { search_help: { risk: 'read' } } },
  });
  t.after(threads.dispose);
  await threads.ready;
  const session = threads.create();
  async function answer(step) {
    await step;
    await until(() => !session.getSnapshot().run.working);
    const { parts } = session.getSnapshot().messages.at(-1);
    return parts
      .map(({ type, name, status, empty, text }) => (type === 'tool' ? `[${name} ${empty ? 'empty' : status}]` : text))
      .join(' ');
  }
  return {
    ask: (text) => answer(session.send(text)),
    approve: (input) => answer(session.approve(session.getSnapshot().run.blocker.toolCallId, { input })),
  };
}

test('free text is answered from the orders and the help pages', async (t) => {
  const { ask } = await request(t);
  for (const [text, wanted] of [
    ['Hello', /^I can track or refund/],
    ['where is my parcel', /^Which order .*1042.*1057/s],
    ['1057', /find_order.*due \*\*tomorrow/],
    ['Refund it', /still on its way/],
    ['@order-1042', /It has been delivered/],
    ['Has @order-1042 arrived?', /It has been delivered/],
    ['Track order 9999', /^You have no order 9999/],
    ['How long does shipping take?', /read_help.*takes two days/s],
    ['How do refunds work?', /## Refunds/],
    ['Do you sell bicycles?', /^\[search_help empty\] The help pages say nothing/],
    [en.emptyNextStep, /^\[search_help completed\] The help pages say nothing/],
    ['I want my money back', /^Which order/],
    ['the teapot', /refund_order awaiting_approval/],
    ['yes', /refund_order awaiting_approval/],
    ['No, thanks', /^All right/],
  ])
    assert.match(await ask(text), wanted, text);
});

test('a refund is paid once, and no more than the price', async (t) => {
  const { ask, approve } = await request(t);
  const edited = (euros) => ({ order: '1042', euros, paid: 'in 3 days' });
  await ask('Refund order 1042');
  assert.match(await approve(edited(480)), /\[refund_order failed\] Nothing was refunded\.$/);
  await ask('Refund order 1042');
  assert.match(await approve(edited(20)), /I have refunded \*\*€20\*\* .* in 3 days\.$/);
  assert.match(await ask('Refund order 1042'), /^\[find_order completed\] I have already refunded \*\*€20/);
});

test('Careful reads the related pages, and Urgent hurries a parcel and a refund', async (t) => {
  const headings = async ({ ask }) => (await ask('How do returns work?')).match(/(?<=## ).*/g);
  assert.deepEqual(await headings(await request(t, { model: 'quick' })), ['Returns']);
  assert.deepEqual(await headings(await request(t, { model: 'careful' })), ['Returns', 'Refunds', 'Damaged items']);

  const { ask, approve } = await request(t, { urgent: true });
  await ask('Where is order 1057?');
  assert.match(await approve(), /\[expedite_order completed\] .*due \*\*today/);
  await ask('Refund order 1042');
  assert.match(await approve(), /€48.*reaches your card today\.$/);
});
