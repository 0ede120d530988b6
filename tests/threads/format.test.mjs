import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { createThreads, memoryStore } from 'runglass/threads';
import { conversation, sse } from './conversation.mjs';

const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
const lines = (path) => read(path).trim().split('\n');
const ways = { cancel: true, lookup: true, resume: true, feedback: true };
const only = (effects, type) => effects.filter((effect) => effect.type === type);
const kept = ({ messages, queue, state, run }) => ({ messages, queue, state, run });

// These files stand for what is in users' browsers. Never change them: add a file with each new version.
const VERSION_1 = lines('fixtures/version-1.jsonl');
const EXPORTED = read('fixtures/version-1-export.jsonl');

test('version 1 opens with all that it held, and goes on', () => {
  const thread = conversation(ways, VERSION_1);
  assert.equal(thread.engine.fault(), '');
  const { messages, queue, state } = thread.getSnapshot();
  assert.deepEqual(
    messages.map(({ role, status, parts }) => [role, status, ...parts.map((part) => part.text ?? part.status)]),
    [
      ['user', 'done', 'Plan the launch 🚀'],
      ['assistant', 'done', 'Dates first.', 'Launch on 12 March.'],
      ['user', 'done', 'Book a room'],
      ['assistant', 'interrupted', 'cancelling'],
      ['user', 'done', 'Email the team'],
      ['assistant', 'streaming', 'completed', 'The email is o'],
    ],
  );
  assert.deepEqual(messages[1].branches, ['first', 'second']);
  assert.deepEqual(messages[1].feedback, { value: 1, status: 'sent' });
  assert.equal(messages[3].parts[0].outcomeUnknown, true);
  assert.equal(messages[5].parts[0].approval.decision, 'approved');
  assert.deepEqual([queue[0].text, state], ['Thanks', { plan: 'draft' }]);

  const effects = thread.lead();
  assert.deepEqual([only(effects, 'lookup')[0].toolCallId, only(effects, 'fetch')], ['book', []]);
  const [resume] = only(effects, 'resume');
  assert.equal(resume.lastEventId, '4');
  const rest = sse({ type: 'text-delta', id: 't', delta: 'ut.' }, { type: 'text-end', id: 't' }, { type: 'finish' });
  const [next] = only([...thread.feed(rest, resume.id), ...thread.end(resume.id)], 'fetch');
  const history = JSON.stringify(next.body.messages);
  for (const text of ['"signature":"sig-1"', 'The email is out.', 'Thanks']) assert.ok(history.includes(text), text);
  assert.ok(!history.includes('Launch in May.'));

  thread.dispatch({ type: 'stop' });
  thread.dispatch({ type: 'switchBranch', messageId: 'first' });
  assert.equal(thread.getSnapshot().messages[1].parts[0].text, 'Launch in May.');
});

for (const file of readdirSync(new URL('../recordings', import.meta.url)).filter((name) => name.endsWith('.jsonl'))) {
  const [{ options }, ...inputs] = lines(`../recordings/${file}`).map((line) => JSON.parse(line));
  const { protocol } = options;
  const play = (thread, { action, text, request }) =>
    action ? thread.dispatch(action) : text ? thread.feed(Buffer.from(text), request) : [];

  test(`${file}: after each input, the entries and a whole copy both give what is on screen`, () => {
    const leader = conversation({ ...options, resume: false });
    const follower = conversation(options);
    leader.lead();
    for (const input of inputs) {
      play(leader, input);
      if (leader.keep()) follower.load(leader.entries.at(-1));
      assert.deepEqual(kept(follower.getSnapshot()), kept(leader.getSnapshot()));
      assert.equal(follower.engine.copy(), leader.engine.copy());
      const copy = conversation(options, [leader.engine.copy()]);
      assert.deepEqual(kept(copy.getSnapshot()), kept(leader.getSnapshot()));
      copy.dispose();
    }
  });

  if (!/^(full-flow|research)/.test(file)) continue;
  const numbered = inputs.filter(({ request }) => request === 1).flatMap(({ text }) => text.split(/(?<=\n\n)/));
  const plain = numbered.map((event) => event.replace(/^id: .*\n/, ''));
  const content = ({ messages, run }) => [run.status, messages.map(({ parts }) => parts)];

  function begin() {
    const thread = conversation({ ...ways, protocol });
    thread.lead();
    thread.dispatch({ type: 'send', text: 'Go' });
    return thread;
  }

  for (const [how, events, from] of [
    ['from before its cursor (9)', numbered, (cut) => Math.max(cut - 2, 0)],
    ['from its start, with no ids (8)', plain, () => 0],
  ]) {
    test(`${file}: a reload inside any event ends the same, if the run resumes ${how}`, () => {
      const unbroken = begin();
      unbroken.feed(Buffer.from(events.join('')));
      for (let cut = 0; cut < events.length - 2; cut++) {
        const before = begin();
        before.keep();
        before.feed(Buffer.from(events.slice(0, cut).join('') + events[cut].slice(0, 20)));
        before.keep();
        const after = conversation({ ...ways, protocol }, before.entries);
        const [{ id, lastEventId }] = only(after.lead(), 'resume');
        assert.equal(lastEventId, events === numbered && cut > 0 ? String(cut) : undefined);
        after.feed(Buffer.from(events.slice(from(cut)).join('')), id);
        assert.deepEqual(content(after.getSnapshot()), content(unbroken.getSnapshot()), `cut ${cut}`);
        assert.deepEqual(after.getSnapshot().diagnostics, []);
        for (const thread of [before, after]) thread.dispose();
      }
    });
  }
}

test('a run that is found after a reload goes below the stored answer (10a)', () => {
  const before = conversation(ways);
  const answer = (messageId) =>
    sse(
      { type: 'start', messageId },
      { type: 'text-start', id: 't' },
      { type: 'text-delta', id: 't', delta: messageId },
    );
  before.lead();
  before.dispatch({ type: 'send', text: 'Go' });
  before.feed(Buffer.concat([answer('M1'), sse({ type: 'finish' })]));
  before.end();
  const after = conversation(ways, [before.keep()]);
  after.lead();
  const [{ id, runId }] = only(after.dispatch({ type: 'resume' }), 'resume');
  assert.deepEqual([runId, after.getSnapshot().run.status], ['', 'idle']);
  after.feed(answer('M2'), id);
  assert.deepEqual(
    after.getSnapshot().messages.map(({ parts }) => parts.map(({ text }) => text)),
    [['Go'], ['M1'], ['M2']],
  );
});

test('an approval that expired while the page was closed cannot be given (17)', (t) => {
  const options = { protocol: 'ag-ui' };
  const before = conversation(options);
  const interrupts = [{ id: 'i', reason: 'tool_call', toolCallId: 'c', expiresAt: new Date(Date.now() + 60_000) }];
  before.lead();
  before.dispatch({ type: 'send', text: 'Go' });
  before.feed(
    sse(
      { type: 'RUN_STARTED', runId: 'r' },
      { type: 'TOOL_CALL_START', toolCallId: 'c', toolCallName: 'pay' },
      { type: 'TOOL_CALL_END', toolCallId: 'c' },
      { type: 'RUN_FINISHED', outcome: { type: 'interrupt', interrupts } },
    ),
  );
  assert.ok(before.getSnapshot().run.allowed.includes('approve'));
  t.mock.timers.enable({ apis: ['Date'], now: Date.now() + 120_000 });
  const after = conversation(options, [before.keep()]);
  assert.deepEqual(only(after.lead(), 'fetch'), []);
  const { messages, run } = after.getSnapshot();
  assert.deepEqual([messages[1].parts[0].approval.expired, run.allowed.includes('approve')], [true, false]);
});

test('an entry holds what changed, however long the thread and its text', () => {
  const messages = Array.from({ length: 500 }, (_, id) => ({
    id: `m${id}`,
    role: 'user',
    parts: [{ type: 'text', text: 'Hi' }],
  }));
  const thread = conversation({ messages });
  const delta = (text) => thread.feed(sse({ type: 'text-delta', id: 't', delta: text }));
  thread.lead();
  thread.dispatch({ type: 'send', text: 'Go' });
  thread.feed(sse({ type: 'start' }, { type: 'text-start', id: 't' }));
  delta('x'.repeat(100_000));
  assert.ok(thread.keep().length > 100_000);
  delta('more');
  assert.ok(thread.keep().length < 200);
  assert.equal(thread.keep(), '');

  for (const half of ['\ud83d', '\ude80']) {
    delta(half);
    thread.keep();
  }
  assert.ok(conversation({}, thread.entries).getSnapshot().messages.at(-1).parts[0].text.endsWith('xmore🚀'));
});

test('a missing entry is noticed', () => {
  assert.match(conversation(ways, VERSION_1.toSpliced(3, 1)).engine.fault(), /"entry" is damaged/);
});

function threadsIn(t, store) {
  const requests = [];
  const threads = createThreads({ store, session: { url: '/chat', fetch: (url) => requests.push(url) } });
  t.after(threads.dispose);
  return [threads, requests];
}

test('an export imports as it is or saved again by an editor, and starts nothing', async (t) => {
  const resaved = `\ufeff${JSON.stringify(JSON.parse(EXPORTED), null, 2).replaceAll('\n', '\r\n')}`;
  for (const file of [EXPORTED, new Blob([resaved])]) {
    const [threads, requests] = threadsIn(t);
    await threads.import(file);
    const { session, threads: listed } = threads.getSnapshot();
    const { run, queue, messages } = session.getSnapshot();
    assert.deepEqual([listed[0].title, run.status, queue[0].held], ['Launch', 'interrupted', true]);
    assert.equal(messages[0].parts[0].text, 'Plan the launch 🚀');
    assert.deepEqual(requests, []);
  }
});

test('a damaged file is refused with its cause, and nothing is stored', async (t) => {
  const store = memoryStore();
  const [threads] = threadsIn(t, store);
  const changed = (change) => {
    const file = JSON.parse(EXPORTED);
    change(file, (type) => file.nodes.find((node) => node.type === type));
    return JSON.stringify(file);
  };
  for (const [file, cause] of [
    ['', /not whole, valid JSON/],
    [EXPORTED.slice(0, -50), /not whole, valid JSON/],
    ['[]', /not a Runglass thread/],
    [changed((file) => Object.assign(file, { version: 2 })), /version 2, which needs a newer/],
    [changed((file) => Object.assign(file, { protocol: 'ag-ui' })), /for the protocol "ag-ui"/],
    [changed((file) => delete file.threadId), /no "threadId"/],
    [changed((file) => delete file.nodes), /"answer" is damaged/],
    [changed((file) => Object.assign(file.run, { leaf: 2 })), /"leaf" is damaged/],
    [changed((file) => Object.assign(file.nodes[0], { parent: file.run.leaf })), /"parent" is damaged/],
    [changed((file) => Object.assign(file.nodes[0], { key: 4e9 })), /"key" is damaged/],
    [changed((file) => file.nodes[0].parts.push(2)), /"parts" is damaged/],
    [changed((_, node) => Object.assign(node('tool'), { status: 'paused' })), /"status" is damaged/],
    [changed((_, node) => Object.assign(node('text'), { text: 7 })), /"text" is damaged/],
    [changed((_, node) => delete node('text').text), /"text" is damaged/],
    [changed((file) => Object.assign(file, { version: '1' })), /"version" is damaged/],
  ]) {
    await assert.rejects(threads.import(file), cause);
  }
  assert.deepEqual(await store.list(), []);
});

test('whatever one field is changed to, the thread is refused or can be used and saved again', () => {
  const others = [undefined, true, 1, 3, 15, 'cancelling', 'edit', [2], { citations: { a: 1 } }];
  const file = JSON.parse(EXPORTED);
  let used = 0;
  for (const record of [file, file.run, ...file.nodes]) {
    for (const [name, original] of Object.entries(record)) {
      for (const other of others) {
        record[name] = other;
        const thread = conversation(ways, [JSON.stringify(file)]);
        if (!thread.engine.fault()) {
          used++;
          thread.lead();
          for (const type of ['stop', 'retry', 'regenerate', 'confirm', 'send']) thread.dispatch({ type, text: 'Go' });
          thread.getSnapshot();
          thread.keep();
          const again = conversation(ways, thread.entries);
          assert.equal(again.engine.fault(), '', `${name}: ${JSON.stringify(other)}`);
          again.dispose();
        }
        thread.dispose();
      }
      record[name] = original;
    }
  }
  assert.ok(used > 100);
});
