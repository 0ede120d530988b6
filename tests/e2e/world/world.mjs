// All that lies beyond the server: the model's provider, and the service on which the tools have their effects.

import { checkRunEnd } from '../checks/hooks.mjs';
import { Chronicle } from '../chronicle.mjs';
import { createDice } from '../dice.mjs';
import { settingsOf } from '../settings.mjs';
import { replyTo } from './model.mjs';
import { receiptOf, Truth } from './truth.mjs';

function toolBegins({ call, job, runId, at }, { seed, settings, truth, chronicle, hasFaults }) {
  if (truth.calls.get(call)?.job !== job) {
    chronicle.breach('unapproved', `${call} began with arguments that the model never wrote`);
    return { fails: true };
  }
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
  callsAfterHangUp({ toolCallId, input }, { settings, truth, chronicle }) {
    // Hanging up is the only Stop of a page that has no cancel route.
    if (settings.routes.includes('cancel')) return;
    truth.findCall(toolCallId, input).madeAfterHangUp = true;
    chronicle.count('model: calls a tool after a hang-up');
  },
  saveHistory({ runId, messages }, world) {
    world.history = { messages, run: world.truth.runs.get(runId) };
  },
  serverError(error, { truth, chronicle }) {
    chronicle.note('server', `reports ${error}`);
    // The hook is not told which run an error is of.
    for (const run of truth.runs.values()) run.errorHeard = true;
  },
  runEnded: checkRunEnd,
};

export function createWorld(seed, bug) {
  const chronicle = new Chronicle();
  const world = {
    seed,
    chronicle,
    settings: settingsOf(seed, bug),
    truth: new Truth(chronicle),
    /** Turned off for the end of the story. */
    hasFaults: true,
    /** The app's own copy of the thread, as of the last response that finished, or of the last request. */
    history: undefined,
    /** Answers the server's `ask`. */
    answer: (question, details) => answers[question](details, world),
  };
  return world;
}
