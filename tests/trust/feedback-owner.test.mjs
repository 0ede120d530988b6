// Feedback that could not be delivered, in a browser that two people share.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { browserSuite, button, frames } from '../browser/harness.mjs';
import { until } from '../support/waiting.mjs';

const suite = browserSuite('tests/browser/fixture.js');
const SECRET = 'My diagnosis is wrong';
const START = { type: 'start', messageId: 'm', messageMetadata: { traceId: 'trace' } };
const ANSWER = [
  START,
  { type: 'text-start', id: 't' },
  { type: 'text-delta', id: 't', delta: 'Hi' },
  { type: 'finish' },
];

/** A backend that knows its user by token or by cookie, and a page that can sign in either way. */
async function sharedBrowser(t, by) {
  const site = { status: 200, chatStatus: 200, posts: [] };
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    const body = await text(request);
    const [type, file] = suite.files.get(url) ?? [];
    if (file) return response.writeHead(200, { 'content-type': type }).end(file);
    if (url === '/sign-in') return response.writeHead(200, { 'content-type': 'text/html' }).end('Sign in');
    if (url === '/chat') {
      response.writeHead(site.chatStatus, { 'content-type': 'text/event-stream' });
      return response.end(ANSWER.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
    }
    const user = (headers.authorization ?? headers.cookie).match(/alice|bob/)[0];
    site.posts.push([user, JSON.parse(body).reason, site.status]);
    response.writeHead(site.status, { location: '/sign-in' }).end('{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const page = await suite.open(t, `${url}/fixture`, { expected: /Failed to load/ });
  t.after(() => server.close().closeAllConnections());
  const status = () => page.evaluate(() => session.getSnapshot().messages[1].feedback.status);
  return Object.assign(site, {
    page,
    async signIn(user) {
      if (by === 'cookie') await page.context().addCookies([{ name: 'user', value: user, url, httpOnly: true }]);
      await page.evaluate((token) => Object.assign(window, { token }) && 0, by === 'token' && user);
    },
    start: (options) =>
      page.evaluate((options) => {
        const headers = () => (token ? { authorization: `Bearer ${token}` } : { 'x-app': 'notes' });
        window.session = createSession({ url: '/chat', feedback: '/feedback', headers, ...options });
        return options?.messages ? undefined : session.send('Hello');
      }, options),
    async give(reason, wanted) {
      await page.evaluate((reason) => session.giveFeedback('m', { type: 'thumb', value: 'down', reason }), reason);
      await until(async () => site.posts.some((post) => post[1] === reason) && (await status()) === wanted);
    },
    stored: () => page.evaluate(() => Object.entries(localStorage).flat().join()),
    delivered: () => site.posts.filter((post) => post[2] === 200).map((post) => post.slice(0, 2)),
    async failAsAlice(status, options) {
      await site.signIn('alice');
      await site.start(options);
      site.status = status;
      await site.give(SECRET, 'failed');
    },
    /** Giving an event also tries all that waits, and that goes first. */
    async assertBobSendsOnlyHisOwn() {
      site.status = 200;
      await site.give('Mine', 'sent');
      assert.deepEqual(
        site.posts.filter(([user]) => user === 'bob'),
        [['bob', 'Mine', 200]],
      );
    },
  });
}

for (const by of ['token', 'cookie']) {
  for (const status of [401, 503]) {
    test(`feedback that got ${status} is neither read nor sent by the next user after a reload, by ${by}`, async (t) => {
      const site = await sharedBrowser(t, by);
      await site.failAsAlice(status);
      assert.doesNotMatch(await site.stored(), /diagnosis|thumb|alice/);
      await site.page.reload();
      await site.signIn('bob');
      await site.start();
      await site.assertBobSendsOnlyHisOwn();
    });
  }
}

for (const [by, status] of [
  ['token', 401],
  ['token', 503],
  ['cookie', 401],
  ['cookie', 403],
  ['cookie', 302],
]) {
  test(`feedback that got ${status} does not go as the next user of the open page, by ${by}`, async (t) => {
    const site = await sharedBrowser(t, by);
    await site.failAsAlice(status);
    await site.signIn('bob');
    await site.assertBobSendsOnlyHisOwn();
  });
}

test('feedback that waits is dropped once any request finds the user signed out', async (t) => {
  const site = await sharedBrowser(t, 'cookie');
  await site.failAsAlice(503);
  site.chatStatus = 401;
  await site.page.evaluate(() => session.send('Again'));
  await until(async () => (await site.stored()) === '');
  await site.signIn('bob');
  await site.assertBobSendsOnlyHisOwn();
});

test('feedback waits through a reload and another user for the token that it was given under', async (t) => {
  const site = await sharedBrowser(t, 'token');
  await site.failAsAlice(503);
  for (const user of ['bob', 'alice']) {
    await site.page.reload();
    site.status = 200;
    await site.signIn(user);
    await site.start();
  }
  await until(async () => (await site.stored()) === '');
  assert.deepEqual(site.delivered(), [['alice', SECRET]]);
});

const historyWith = (id, traceId) => [
  { id: 'u', role: 'user', parts: [{ type: 'text', text: 'Hello' }] },
  { id, role: 'assistant', metadata: { traceId }, parts: [{ type: 'text', text: 'Hi' }] },
];

for (const [by, threadId, traceId] of [
  ['its trace id', undefined, 'trace'],
  ['its thread id', 'main', undefined],
]) {
  test(`feedback with no token waits for a page that opens its conversation, known by ${by}`, async (t) => {
    const site = await sharedBrowser(t, 'cookie');
    await site.failAsAlice(503, { threadId });
    for (const [user, messages] of [
      ['bob', historyWith('m', 'another trace')],
      ['alice', historyWith('m', traceId)],
    ]) {
      await site.page.reload();
      site.status = 200;
      await site.signIn(user);
      await site.start({ threadId, messages });
      if (user === 'bob') await site.assertBobSendsOnlyHisOwn();
    }
    await until(async () => (await site.stored()) === '');
    assert.deepEqual(site.delivered(), [
      ['bob', 'Mine'],
      ['alice', SECRET],
    ]);
  });
}

test('feedback with no token goes when its stored thread is opened again', async (t) => {
  const site = await sharedBrowser(t, 'cookie');
  const openThreads = () =>
    site.page.evaluate(async () => {
      const threads = createThreads({ store: indexedDbStore(), session: { url: '/chat', feedback: '/feedback' } });
      await threads.ready;
      Object.assign(window, { threads, session: threads.getSnapshot().session });
    });
  await site.signIn('alice');
  await openThreads();
  await site.page.evaluate(() => session.send('Hello'));
  site.status = 503;
  await site.give(SECRET, 'failed');
  await site.page.evaluate(() => threads.dispose());
  await site.page.reload();
  site.status = 200;
  await openThreads();
  await until(async () => (await site.stored()) === '');
  assert.deepEqual(site.delivered(), [['alice', SECRET]]);
});

test('what an earlier version left in plain text is cleared, and not sent', async (t) => {
  const site = await sharedBrowser(t, 'cookie');
  const left = `runglass-feedback /feedback ${JSON.stringify({ type: 'thumb', reason: SECRET })}`;
  await site.page.evaluate((key) => localStorage.setItem(key, ''), left);
  await site.signIn('bob');
  await site.start();
  await site.assertBobSendsOnlyHisOwn();
  assert.equal(await site.stored(), '');
});

test('a reason that was refused is offered again, to be sent by hand', async (t) => {
  const site = await sharedBrowser(t, 'cookie');
  const { page } = site;
  await site.signIn('alice');
  await site.start();
  await page.evaluate(() => void mountThread(main, session));
  site.status = 401;
  await button(page, 'Bad answer').click();
  await page.getByRole('textbox').fill(SECRET);
  await button(page, 'Submit').click();
  await until(() => site.posts.length === 2);
  await page.waitForFunction(() => session.getSnapshot().messages[1].feedback.status === 'failed');
  await frames(page);
  await button(page, 'Bad answer').click();
  assert.equal(await page.getByRole('textbox').inputValue(), SECRET);
});
