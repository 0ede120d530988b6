// A naive model. It calls a job's tool again unless its prompt says that the job was done, or may have been.
import { checkPrompt } from '../checks/prompt.mjs';
import { createDice } from '../dice.mjs';
import { readPrompt } from './prompt.mjs';

const ATTEMPTS_PER_TURN = 2;

function isLeftToDo({ job, toolName, inDoubt }, calls) {
  // A call whose arguments were cut off may have been for any job of its tool.
  const attempts = calls.filter((call) => call.toolName === toolName && (call.input?.job ?? job) === job);
  if (inDoubt || attempts.filter(({ inThisTurn }) => inThisTurn).length >= ATTEMPTS_PER_TURN) return false;
  return attempts.every(({ results }) => results.every(({ verdict }) => verdict === 'no effect'));
}

export function replyTo({ runId, prompt }, world) {
  const { seed, settings, truth, chronicle } = world;
  const { jobs, calls: earlier } = readPrompt(prompt);
  const heard = earlier.map(({ input, toolCallId, results }) => `${input?.call ?? toolCallId} ${results[0]?.verdict}`);
  const doubts = jobs.filter(({ inDoubt }) => inDoubt).map(({ job }) => `${job} may have happened`);
  chronicle.note('model', `in ${truth.nameOfRun(runId)} reads: ${[...heard, ...doubts].join(', ') || 'no calls'}`);
  if (doubts.length > 0) chronicle.count('prompt: warns of unseen work');
  checkPrompt(earlier, world);

  const dice = createDice(seed, 'reply', truth.replies.size);
  const run = truth.runs.get(runId);
  if (world.hasFaults && settings.modelBreaks && createDice(seed, 'refusal', run.order, earlier.length).chance(0.2)) {
    chronicle.note('model', 'answers 400');
    chronicle.count('model: answers 400');
    Object.assign(run, { providerFailed: true, refusedAtOnce: prompt.at(-1).role === 'user' });
    return { isRefused: true };
  }
  const chosen = jobs.filter((job) => isLeftToDo(job, earlier)).slice(0, dice.between(1, 2));
  const reply = truth.addReply(runId, chosen.length > 0 ? 'I will do that now.' : 'That is all.', chosen.length === 0);
  const calls = chosen.map((job, index) =>
    truth.addCall(reply, job, settings.reusesCallIds ? `id${index}` : undefined),
  );
  const breaks = world.hasFaults && settings.modelBreaks && dice.chance(0.25);
  const plan = calls.map(({ name, toolName, job }) => `${name} = ${toolName} ${job}`).join(', ') || 'its last words';
  chronicle.note('model', `gives ${reply.name}: ${plan}${breaks ? ', and hangs up' : ''}`);
  chronicle.count('model: replies');
  if (breaks) chronicle.count('model: hangs up');
  run.providerFailed ||= breaks;
  // Without its name, a second call for a job has the same arguments as the first.
  const namesCalls = settings.reusesCallIds || seed % 2 === 0;
  return {
    text: reply.text,
    calls: calls.map(({ name, job, toolName, toolCallId }) => ({
      toolCallId,
      toolName,
      input: { job, call: namesCalls ? name : undefined },
    })),
    // A page with no cancel route gets time to hang up before the calls come.
    pauseMs: dice.pick(settings.routes.includes('cancel') ? [0, 0, 5, 40] : [0, 40, 150]),
    streamsArguments: !settings.reusesCallIds && dice.chance(0.4),
    breaks,
  };
}
