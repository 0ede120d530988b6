import { createReducer } from 'runglass';
import { createConsole } from 'runglass/console';
import { ndjson } from '../../tools/bench/console-log.ts';

export const START = Date.UTC(2026, 0, 1);
export const at = (ms, type, fields) => ({ type, timestamp: new Date(START + ms).toISOString(), ...fields });

export const load = (events, options) => createConsole(options).load(ndjson(events))[0];

/** A reducer on the console, under a clock that only `wait` moves. */
export function watched(t, { protocol = 'native', reducer: reducerOptions, ...options } = {}) {
  t.mock.timers.enable({ apis: ['Date'], now: START });
  const runs = createConsole(options);
  const run = runs.add({ onAction: (action) => reducer.dispatch(action) });
  const reducer = createReducer({ protocol, ...reducerOptions, onInput: run.onInput });
  const feed = (...events) => reducer.feed(new TextEncoder().encode(ndjson(events)));
  function wait(ms) {
    t.mock.timers.tick(ms);
    reducer.dispatch({ type: 'tick' });
  }
  return { runs, run, reducer, feed, wait };
}

/** All that the views can show of a run. */
export function projections(run) {
  const { id, title, ...status } = run.getSnapshot();
  const details = run.timeline({ all: true }).rows.map((row) => run.details(row.id));
  const approvals = run.approvals().map(({ runId, ...item }) => item);
  return { status, details, approvals, timeline: run.timeline(), latency: run.latency(), recovery: run.recovery() };
}

export const rowsOf = (run, kind) => run.timeline().rows.filter((row) => row.kind === kind);
