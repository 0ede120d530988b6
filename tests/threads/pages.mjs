// Tabs on the fixture, with real IndexedDB and the scripted backend over HTTP.
import { browserSuite } from '../browser/harness.mjs';
import { becomes, until } from '../support/waiting.mjs';

const stream = (...events) => [
  'text/event-stream',
  events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''),
];

export function threadsSuite() {
  const suite = browserSuite('tests/threads/fixture.js', { define: { 'process.env.NODE_ENV': '"production"' } });

  /** Tabs of one test share a database. */
  suite.tab = async (t, options) => {
    const call = { type: 'tool-input-available', toolCallId: 'c1', toolName: 'pay', input: { to: 'shop@example.com' } };
    suite.files.set('/call', stream({ type: 'start' }, call, { type: 'finish' }));
    suite.files.set('/reply', stream({ type: 'start' }, { type: 'finish' }));
    suite.backend.resumable = true;
    const hash = encodeURIComponent(JSON.stringify({ name: t.name, ...options }));
    const page = await suite.open(t, `/fixture#${hash}`, { expected: /Failed to load resource/ });
    await page.evaluate('threads.ready');
    return page;
  };

  /** What the backend has heard and done for the thread that the page shows. */
  suite.watch = async (page) => {
    const id = await page.evaluate('threads.getSnapshot().currentId');
    const isOurs = ({ url, body }) => body?.threadId === id || body?.id === id || url.includes(id);
    return {
      id,
      requests: (route) => suite.backend.requests.filter((request) => request.route === route && isOurs(request)),
      emails: () => suite.backend.effects.filter((effect) => effect.threadId === id && effect.name === 'send_email'),
    };
  };
  return suite;
}

export const snapshot = (page) => page.evaluate('current().getSnapshot()');
export const partsOf = ({ messages }, type) =>
  messages.flatMap(({ parts }) => parts).filter((part) => part.type === type);
export const lastCall = async (page) => partsOf(await snapshot(page), 'tool').at(-1);
export const send = (page, text) => page.evaluate((text) => void current().send(text), text);
export const statusIs = (page, status) => until(async () => (await snapshot(page)).run.status === status);

export async function reload(page) {
  await page.reload();
  await page.evaluate('threads.ready');
}

/** Waits until the last entry in the database that tells of the run gives it this status. */
export const storedAs = (page, status) =>
  becomes(
    () =>
      page.evaluate(async () => {
        const entries = await database.read(threads.getSnapshot().currentId, 0);
        return entries.map(({ text }) => JSON.parse(text).run).findLast(Boolean)?.status;
      }),
    status,
  );

/** Waits until the entries in the database hold this text. */
export const stored = (page, text) =>
  until(() =>
    page.evaluate(async (text) => {
      const entries = await database.read(threads.getSnapshot().currentId, 0);
      return entries.some((entry) => entry.text.includes(text));
    }, text),
  );
