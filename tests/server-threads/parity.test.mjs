// Every action gives the same snapshot on a server's thread as on one that the page writes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createSession } from 'runglass';
import { memoryStore } from 'runglass/server';
import { sessionOf } from '../released/session.mjs';
import { becomes, until } from '../support/waiting.mjs';
import { agentKit } from './agent.mjs';
import { callsOf, device, runOf, texts } from './support.mjs';

const IDS = ['id', 'key', 'threadId', 'traceId', 'toolCallId', 'messageId', 'url'];

function comparable(name, value) {
  // A device's branch is its own, so it may change that during a run.
  if (name === 'allowed') return value.filter((action) => action !== 'switchBranch');
  if (name === 'branches') return value.length;
  // The server and the page each read their own clock.
  if (name === 'createdAt' || name === 'stepTimes') return typeof value;
  return IDS.includes(name) ? undefined : value;
}

const viewOf = ({ session }) => JSON.parse(JSON.stringify(session.getSnapshot(), comparable));

const file = { url: `data:text/plain;base64,${'QUJD'.repeat(500)}`, mediaType: 'text/plain', filename: 'a.txt' };
const messageAt = ({ session }, index) => session.getSnapshot().messages.at(index);
const queued = ({ session }, index) => session.getSnapshot().queue[index].id;
const lastCall = (page) => callsOf(page).at(-1);

/** Each ends once the page's own session is at rest. */
const steps = {
  'send with a file, context and metadata': ({ session }) =>
    session.send('one', { files: [file], context: [{ label: 'Page', text: 'Tides' }], metadata: { from: 'test' } }),
  async giveFeedback(page) {
    page.session.giveFeedback(messageAt(page, 1).id, { type: 'thumb', value: 'up' });
    await until(() => messageAt(page, 1).feedback.status === 'sent');
  },
  regenerate: ({ session }) => session.regenerate(),
  'edit that removes the file': (page) => page.session.edit(messageAt(page, 0).id, 'two', { removeFiles: [0] }),
  'a read': ({ session }) => session.send('call search'),
  'a call that asks': ({ session }) => session.send('call send_email'),
  reject: (page) => page.session.reject(lastCall(page).id, 'Not now'),
  'another that asks': ({ session }) => session.send('call send_email again'),
  approve: (page) => page.session.approve(lastCall(page).id),
  'regenerate past it': ({ session }) => session.regenerate(),
  dismiss: ({ session }) => session.dispatch({ type: 'dismiss' }),
  'edit past it': (page) => page.session.edit(messageAt(page, -2).id, 'call locate'),
  confirm: ({ session }) => session.confirm(),
  async 'sends that queue'(page) {
    void page.session.send('hold');
    await until(() => texts(page).at(-1) === 'Answer');
    for (const text of ['three', 'four']) void page.session.send(text);
    await until(() => page.session.getSnapshot().queue.length === 2);
  },
  async stop(page) {
    page.session.stop();
    await until(() => runOf(page).stop === 'confirmed' && page.session.getSnapshot().queue.every(({ held }) => held));
  },
  removeQueued: (page) => page.session.dispatch({ type: 'removeQueued', id: queued(page, 0) }),
  sendQueued: (page) => page.session.sendQueued(queued(page, 0)),
  async undo(page) {
    page.session.undo(lastCall(page).id);
    await until(() => lastCall(page).undo === 'done');
  },
  'an action that is not allowed': ({ session }) => session.approve('none'),
};

test('each action leaves the same snapshot as in a page that writes its own history', async (t) => {
  const hold = (signal) => new Promise((resolve) => signal.addEventListener('abort', resolve));
  const kit = agentKit({ store: memoryStore(), hold, onError() {} });
  const tools = { search: { risk: 'read' }, locate: { risk: 'reversible', run: () => 'Oslo', undo() {} } };
  const options = { ...sessionOf(kit), tools };
  const own = { session: createSession(options) };
  t.after(own.session.dispose);
  const kept = await device(t, options.url, options);
  assert.deepEqual(Object.keys(kept.session).sort(), Object.keys(own.session).sort());
  for (const [name, step] of Object.entries(steps)) {
    await Promise.all([step(own), step(kept)]);
    await becomes(() => [name, viewOf(kept)], [name, viewOf(own)]);
  }
  for (const page of [own, kept]) page.session.switchBranch(messageAt(page, 0).branches[0]);
  await becomes(() => viewOf(kept).messages, viewOf(own).messages);
});
