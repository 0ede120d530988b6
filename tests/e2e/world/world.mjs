// All that lies beyond the server: the model's provider, and the service on which the tools have their effects.

import { Chronicle } from '../chronicle.mjs';
import { createDice } from '../dice.mjs';
import { settingsOf } from '../settings.mjs';
import { replyTo } from './model.mjs';
import { receiptOf, Truth } from './truth.mjs';

function toolBegins({ call, runId, at }, { seed, settings, truth, chronicle, hasFaults }) {
  const dice = createDice(seed, 'tool', call);
  const conduct = {
    beforeMs: dice.pick([0, 0, 20, 80]),
    afterMs: dice.pick([0, 0, 20, 80]),
    onAbort: dice.pick(['goes on', 'throws', 'says that it did nothing']),
    fails: hasFaults && dice.chance(0.08),
  };
  const overruns = hasFaults && settings.toolMs && dice.chance(0.5);
  if (overruns) {
    conduct[dice.pick(['beforeMs', 'afterMs', 'afterMs'])] = settings.toolMs + 100;
    chronicle.count('tool: overruns its time-out');
  }
  const remarks = `${conduct.fails ? ', will fail' : ''}${overruns ? ', will overrun its time-out' : ''}`;
  chronicle.note('tool', `${call} begins in ${truth.nameOfRun(runId)}${remarks}; if aborted, it ${conduct.onAbort}`);
  truth.toolBegins(truth.calls.get(call), runId, at);
  chronicle.count('tool: begins');
  return conduct;
}

function toolTakesEffect({ call: name }, { truth, chronicle }) {
  const call = truth.calls.get(name);
  chronicle.note('tool', `${name} TAKES EFFECT for ${call.job}`);
  truth.toolTakesEffect(call);
  chronicle.count('tool: takes effect');
  return receiptOf(call);
}

const answers = {
  reply: replyTo,
  toolBegins,
  toolTakesEffect,
  saveHistory({ runId, messages }, world) {
    world.history = { messages, run: world.truth.runs.get(runId) };
  },
  serverError: (error, { chronicle }) => chronicle.note('server', `reports ${error}`),
};

export function createWorld(seed) {
  const chronicle = new Chronicle();
  const world = {
    seed,
    chronicle,
    settings: settingsOf(seed),
    truth: new Truth(chronicle),
    /** Turned off for the end of the story. */
    hasFaults: true,
    /** The app's own copy of the thread, as of the last response that finished. */
    history: undefined,
    /** Answers the server's `ask`. */
    answer: (question, details) => answers[question](details, world),
  };
  return world;
}
