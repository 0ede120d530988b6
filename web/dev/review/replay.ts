// Replays a trace as its user saw it. The kit records what it sent, and of an answer that was stopped or broke off the
// page may have shown less. Feedback on such an answer says how much, and the replay ends there.
import type { Json } from '../../server/http.ts';
import type { RecordedRun } from '../../server/traces.ts';
import type { Operation, ShownAnswer } from '../../session/options.ts';
import type { Part, RunStatus } from '../../session/snapshot.ts';
import type { Reducer } from '../../session/types.ts';
import { Playback } from './playback.ts';
import type { Trace } from './types.ts';

export interface Replayed {
  reducer: Reducer;
  /** False if the answer was cut off, and nothing says just where its page stopped showing it. */
  isExact: boolean;
}

/** The answer, as it stands after an event. */
interface Progress {
  textBytes: number;
  calls: number;
  /** Absent while the run goes on. */
  endedAs?: RunStatus;
}

/** A run's progress after each of its events, and whether it was stopped or failed. */
interface Trail {
  steps: Progress[];
  wasCut: boolean;
}

const encode = (text: string) => new TextEncoder().encode(text);
const flat = (parts: readonly Part[]): Part[] =>
  parts.flatMap((part) => (part.type === 'subagent' ? flat(part.parts) : part));

function progressOf(reducer: Reducer): Progress {
  const { messages, run } = reducer.getSnapshot();
  const answer = messages.at(-1);
  const parts = answer?.role === 'assistant' ? flat(answer.parts) : [];
  const text = parts.map((part) => (part.type === 'text' || part.type === 'reasoning' ? part.text : '')).join('');
  const calls = parts.filter(({ type }) => type === 'tool').length;
  return { textBytes: encode(text).length, calls, endedAs: run.allowed.includes('stop') ? undefined : run.status };
}

/** The page's word on each call comes first. The ledger adds the result, or speaks where the page has not. */
function outcomesOf({ shown, operations = [] }: Trace): Operation[] {
  if (!shown) return operations;
  return shown.calls.map(({ toolCallId, status: seen }) => {
    const closed = seen === 'completed' || seen === 'failed' || seen === 'cancelled' ? seen : undefined;
    const status = seen === 'rejected' ? 'cancelled' : (closed ?? 'unknown');
    const recorded = operations.findLast((call) => call.toolCallId === toolCallId && call.status === status);
    return recorded ?? { toolCallId, status };
  });
}

function trailsOf({ runs, shown }: Trace, outcomes: Operation[]): Trail[] {
  const playback = new Playback(runs[0], outcomes);
  const trails = runs.map((run) => {
    playback.begin(run);
    const steps = (shown ? run.events.map((event) => [event]) : [run.events]).map((events) => {
      playback.feed(events);
      return progressOf(playback.reducer);
    });
    playback.end();
    const { status } = playback.reducer.getSnapshot().run;
    return { steps, wasCut: status === 'interrupted' || status === 'error' };
  });
  playback.reducer.dispose();
  return trails;
}

/** The events that the page took in. A page that stopped, or lost its connection, missed how the server ended the run. */
function eventsTaken({ events }: RecordedRun, { steps }: Trail, ending?: ShownAnswer): Json[] {
  const isMissed = ({ calls, endedAs }: Progress) =>
    ending && (calls > ending.calls.length || (endedAs && (endedAs !== 'error' || ending.status !== 'error')));
  const at = steps.findIndex(isMissed);
  return at < 0 ? events : events.slice(0, at);
}

/** Parts the events where the answer has this much text. */
function splitAt(textBytes: number, events: Json[], { steps }: Trail): [Json[], Json[]] {
  const at = steps.findIndex((step) => step.textBytes > textBytes);
  const [event, step] = [events[at], steps[at]];
  if (!event || !step) return [events, []];
  // The kit may have joined many deltas into this one, so the page may have shown its beginning.
  const delta = encode(typeof event.delta === 'string' ? event.delta : '');
  const begun = new TextDecoder().decode(delta.subarray(0, Math.max(delta.length - (step.textBytes - textBytes), 0)));
  return [[...events.slice(0, at), ...(begun ? [{ ...event, delta: begun }] : [])], events.slice(at + 1)];
}

const textBytesOf = (trail?: Trail) => trail?.steps.at(-1)?.textBytes ?? 0;

export function replayTrace(trace: Trace): Replayed {
  const { runs, shown } = trace;
  const outcomes = outcomesOf(trace);
  const trails = trailsOf(trace, outcomes);
  const last = runs.length - 1;
  const endsCut = shown !== undefined && shown.status !== 'done';
  const cutRuns = trails.flatMap(({ wasCut }, index) => (wasCut || (index === last && endsCut) ? index : []));
  const surplus = shown ? textBytesOf(trails.at(-1)) - shown.textBytes : 0;

  const playback = new Playback(runs[0], outcomes);
  for (const [index, run] of runs.entries()) {
    const ending = index === last && endsCut ? shown : undefined;
    const trail = trails[index] as Trail;
    const textBytes = index === cutRuns.at(-1) ? textBytesOf(trail) - surplus : Infinity;
    const [before, after] = splitAt(textBytes, eventsTaken(run, trail, ending), trail);
    playback.begin(run);
    playback.feed(before);
    // Stop freezes the text, and the page goes on reading for what becomes of the calls.
    if (ending ? ending.status === 'interrupted' : textBytes < textBytesOf(trail)) {
      playback.stop();
      playback.feed(after);
    }
    playback.end();
  }
  // Text that never showed cannot be shared out among several runs that were cut.
  const { textBytes, calls } = progressOf(playback.reducer);
  const isExact = shown
    ? textBytes === shown.textBytes && calls === shown.calls.length && (surplus === 0 || cutRuns.length === 1)
    : cutRuns.length === 0;
  return { reducer: playback.reducer, isExact };
}
