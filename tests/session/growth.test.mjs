// What crosses to the page, or goes to a store, grows no faster than what came in.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { feedStep, readySteps } from '../../tools/bench/features/play.ts';
import { features } from '../../tools/bench/features/scripts.ts';
import { seeded } from '../support/wire.mjs';
import { conversation, sse } from '../threads/conversation.mjs';

/** The characters of all patches and of all stored entries, with a pull and a save after each step. */
function written(t, script) {
  const chat = conversation({ ...script.options, resume: Boolean(script.options?.resume) });
  t.after(chat.dispose);
  chat.lead();
  let patches = 0;
  for (const step of readySteps(script)) {
    feedStep(chat, step);
    patches += JSON.stringify(chat.engine.pull()).length;
    chat.keep();
  }
  return { patches, entries: chat.entries.join('').length };
}

for (const [name, { title, usual, script }] of Object.entries(features)) {
  test(`${title}: five times as many give about five times the patches`, (t) => {
    const [small, large] = [written(t, script(usual)), written(t, script(5 * usual))];
    // The shown answer lists all of its branches.
    const limit = name === 'branches' ? 25 : 6;
    assert.ok(large.patches < limit * small.patches, `${small.patches} and ${large.patches}`);
    if (name === 'state') assert.ok(large.entries < 6 * small.entries, `${small.entries} and ${large.entries}`);
  });
}

const KEYS = ['a', 'b', '', 'x/y', '~1', '__proto__', '0', '1', '-'];
const escaped = (key) => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`;

function randomPatch(random, root) {
  const value = (depth) => {
    const entries = Array.from({ length: depth && random(4) }, () => [KEYS[random(KEYS.length)], value(depth - 1)]);
    return [random(3), Object.fromEntries(entries), entries.map(([, item]) => item)][random(3)];
  };
  function pointer(at) {
    const keys = Object.keys(at ?? 0).filter((key) => key !== 'ballast');
    const key = keys[random(keys.length + 1)];
    if (key === undefined) return escaped(KEYS[random(KEYS.length)]);
    return escaped(key) + (random(3) ? pointer(at[key]) : '');
  }
  return Array.from({ length: 1 + random(3) }, () => ({
    op: ['add', 'add', 'add', 'remove', 'replace', 'move', 'copy', 'test'][random(8)],
    path: pointer(root),
    from: pointer(root),
    value: value(2),
  }));
}

for (let seed = 0; seed < 5; seed++) {
  test(`patched values are the same followed, stored or read once, and old snapshots stay (seed ${seed})`, (t) => {
    const random = seeded(seed);
    const open = () => conversation({ protocol: 'ag-ui', limits: { diagnostics: 20 } });
    const [followed, unread, stored] = [open(), open(), open()];
    t.after(() => [followed, unread, stored].map((each) => each.dispose()));
    const feed = (...events) => [followed, unread].map((each) => each.feed(sse(...events)));
    const values = ({ state, messages, diagnostics }) => [state, messages[0].parts[0].data, diagnostics];
    const start = { ballast: { text: 'x'.repeat(5000) } };
    const activity = { messageId: 'm', activityType: 'plan' };
    followed.lead();
    feed(
      { type: 'RUN_STARTED', runId: 'r' },
      { type: 'STATE_SNAPSHOT', snapshot: start },
      { type: 'ACTIVITY_SNAPSHOT', ...activity, content: start },
    );
    let snapshot = followed.getSnapshot();
    const { ballast } = snapshot.state;
    const taken = [];
    for (let round = 0; round < 400; round++) {
      const patch = randomPatch(random, snapshot.state);
      feed({ type: 'STATE_DELTA', delta: patch }, { type: 'ACTIVITY_DELTA', ...activity, patch });
      if (random(2)) continue;
      snapshot = followed.getSnapshot();
      taken.push([snapshot, JSON.stringify(snapshot)]);
      const entry = followed.keep();
      if (entry) stored.load(entry);
      assert.deepEqual(stored.getSnapshot().state, snapshot.state);
      assert.deepEqual(snapshot.state, JSON.parse(followed.engine.copy()).state);
    }
    assert.deepEqual(values(followed.getSnapshot()), values(unread.getSnapshot()));
    assert.equal(snapshot.state.ballast, ballast);
    assert.ok(followed.entries.some((entry) => entry.includes('statePatch')));
    for (const [old, text] of taken) assert.equal(JSON.stringify(old), text);
  });
}

test('a branch that comes back into view lists those that were added meanwhile', (t) => {
  const script = features.branches.script(3);
  const chat = conversation();
  t.after(chat.dispose);
  chat.lead();
  for (const step of readySteps(script)) {
    feedStep(chat, step);
    chat.getSnapshot();
  }
  const { branches } = chat.getSnapshot().messages[1];
  assert.equal(branches.length, 3);
  for (const messageId of branches) {
    chat.dispatch({ type: 'switchBranch', messageId });
    assert.deepEqual(
      [chat.getSnapshot().messages[1].id, chat.getSnapshot().messages[1].branches],
      [messageId, branches],
    );
  }
});
