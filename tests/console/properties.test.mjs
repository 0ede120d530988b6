import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createConsole } from 'runglass/console';
import { createScriptedBackend } from 'runglass/testing';
import { codingRun, dice, ndjson } from '../../tools/bench/console-log.ts';
import { dialects, onEach } from '../support/dialects.mjs';
import { load, projections, rowsOf, watched } from './support.mjs';

const seeds = (count) => Array.from({ length: count }, (_, seed) => seed);

function shuffledWithRepeats(events, seed) {
  const roll = dice(seed);
  return events
    .flatMap((event) => Array.from({ length: roll(3) ? 1 : 2 + roll(2) }, () => [roll(1e9), event]))
    .sort(([a], [b]) => a - b)
    .map(([, event]) => event);
}

test('any shuffle of a log with repeats gives the same projections, whole or cut short', () => {
  for (const seed of seeds(60)) {
    const whole = codingRun(seed, 80);
    const events = seed % 2 ? whole : whole.slice(0, 5 + dice(seed)(whole.length - 5));
    assert.deepEqual(projections(load(shuffledWithRepeats(events, seed))), projections(load(events)), `seed ${seed}`);
  }
});

test('so does a shuffle of several runs in one log, and one past the limit for a live stream', () => {
  const events = [codingRun(1, 60), codingRun(2, 60), codingRun(3, 5000)].flat();
  const all = (log) => createConsole().load(ndjson(log));
  const [expected, shuffled] = [all(events), all(shuffledWithRepeats(events, 1))];
  assert.deepEqual(
    shuffled.map(({ id }) => id),
    ['run-1', 'run-2', 'run-3'],
  );
  assert.deepEqual(shuffled.map(projections), expected.map(projections));
});

for (const seed of seeds(4)) {
  test(`a live run that came shuffled shows what its export and its stream do (seed ${seed})`, (t) => {
    const { run, reducer, feed, wait } = watched(t);
    const events = codingRun(seed, 120);
    for (const event of shuffledWithRepeats(events, seed)) {
      feed(event);
      wait(7);
    }
    reducer.end();
    assert.deepEqual(projections(createConsole().load(run.exportLog())[0]), projections(run));
    assert.deepEqual(projections(load(events)), projections(run));
  });
}

for (const protocol of ['ai-sdk', 'ag-ui']) {
  test(`a session with an approval replays from its export as it showed (${protocol})`, async () => {
    const runs = createConsole();
    const session = runs.createSession({ ...createScriptedBackend({ pace: 0 }).sessionOptions(protocol), id: 'live' });
    const run = runs.run('live');
    await session.send('full-flow');
    const [{ toolCallId, name }] = runs.getSnapshot().inbox;
    assert.equal(name, 'send_email');
    await session.approve(toolCallId);
    session.dispose();
    assert.equal(run.getSnapshot().status, 'done');
    assert.equal(rowsOf(run, 'call').at(-1).approval.decision, 'approved');
    assert.deepEqual(projections(runs.load(run.exportLog())[0]), projections(run));
  });
}

/** Counts millisecond by millisecond, from the events alone. */
function plainTotals(events) {
  const time = (event) => Date.parse(event.timestamp) - Date.parse(events[0].timestamp);
  const owners = Array(time(events.at(-1))).fill('unobserved');
  const paint = (kind, opens, closes) =>
    events.forEach((start, index) => {
      const end = opens(start) && events.slice(index + 1).find((later) => closes(later, start));
      if (end) owners.fill(kind, time(start), time(end));
    });
  const is = (type) => (event) => event.type === type;
  paint('queue', is('run_queued'), () => true);
  paint('model', is('token'), (next, token) => next.type === 'token' && next.sequence === token.sequence + 1);
  paint('tools', is('tool_started'), (end, start) => end.correlationId === start.correlationId);
  const endsPhase = ({ type }) => type === 'phase_started' || type === 'run_completed';
  paint('validation', ({ phase }) => phase === 'validation', endsPhase);
  paint('person', is('approval_required'), is('approval_resolved'));
  const totals = { queue: 0, model: 0, tools: 0, validation: 0, person: 0, unobserved: 0 };
  for (const owner of owners) totals[owner]++;
  return { totals, elapsedMs: owners.length };
}

test('latency totals and unobserved time make up the elapsed time, with parallel tools and cut-off runs', () => {
  for (const seed of seeds(150)) {
    const whole = codingRun(seed, 90);
    const events = seed % 2 ? whole : whole.slice(0, 2 + dice(seed)(whole.length - 2));
    const { totals, elapsedMs, clock } = load(events).latency();
    const sum = Object.values(totals).reduce((all, ms) => all + ms);
    assert.deepEqual([clock, sum], ['server', elapsedMs], `seed ${seed}`);
    assert.deepEqual({ totals, elapsedMs }, plainTotals(events), `seed ${seed}`);
  }
});

onEach('a recorded stream is told from its events, and gives a timeline', [], (_t, protocol) => {
  const { speaker, frame } = dialects[protocol];
  const says = speaker();
  const events = [says.begin('m'), says.text('Hello'), says.finish()].flat(Infinity);
  const [run] = createConsole().load(events.map((event) => frame(event)).join(''));
  assert.equal(run.getSnapshot().status, 'done');
  assert.deepEqual(
    rowsOf(run, 'run').map(({ status }) => status),
    ['waiting', 'streaming', 'done'],
  );
});
