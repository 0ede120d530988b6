// The page applies JSON Patches to its own copy of shared state and activities.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createReducer } from 'runglass';
import { bytesOf, seeded, sse } from '../support/wire.mjs';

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
  test(`patched values are the same followed or read once, and old snapshots stay (seed ${seed})`, (t) => {
    const random = seeded(seed);
    const open = () => createReducer({ protocol: 'ag-ui', limits: { diagnostics: 20 } });
    const [followed, unread] = [open(), open()];
    t.after(() => [followed, unread].map((each) => each.dispose()));
    const feed = (...events) => [followed, unread].map((each) => each.feed(bytesOf(sse(events))));
    const values = ({ state, messages, diagnostics }) => [state, messages[0].parts[0].data, diagnostics];
    const start = { ballast: { text: 'x'.repeat(5000) } };
    const activity = { messageId: 'm', activityType: 'plan' };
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
    }
    assert.deepEqual(values(followed.getSnapshot()), values(unread.getSnapshot()));
    assert.equal(snapshot.state.ballast, ballast);
    for (const [old, text] of taken) assert.equal(JSON.stringify(old), text);
  });
}

test('each message has the branches of its own fork, and old snapshots keep theirs', (t) => {
  const reducer = createReducer({});
  t.after(reducer.dispose);
  function answer(action, messageId) {
    reducer.dispatch(action);
    const text = ['text-start', 'text-delta', 'text-end'].map((type) => ({ type, id: 't', delta: 'Yes' }));
    reducer.feed(bytesOf(sse({ type: 'start', messageId }, text, { type: 'finish' })));
    reducer.dispatch({ type: 'end' });
    return reducer.getSnapshot();
  }
  const forks = ({ messages }) => messages.filter(({ role }) => role === 'assistant').map(({ branches }) => branches);
  const [send, regenerate] = [{ type: 'send', text: 'Go' }, { type: 'regenerate' }];
  const seen = [send, regenerate, regenerate, send, regenerate].map((action, index) => answer(action, `m${index}`));
  reducer.dispatch({ type: 'switchBranch', messageId: 'm0' });
  const [first, second] = [
    ['m0', 'm1', 'm2'],
    ['m3', 'm4'],
  ];
  assert.deepEqual([...seen, reducer.getSnapshot()].map(forks), [
    [undefined],
    [['m0', 'm1']],
    [first],
    [first, undefined],
    [first, second],
    [first],
  ]);
});
