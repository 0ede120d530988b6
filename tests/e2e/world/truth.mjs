// What really happened, kept apart from the page and the server. A user's message asks for jobs (j1), the model gives
// replies (r1), and a reply makes calls (c1). Each carries its name, so it is known wherever it turns up.
import { checkRepeat } from '../checks/repeats.mjs';

export class Truth {
  /** By run id, what the device knew and what its user had confirmed when it posted the run. */
  runs = new Map();
  replies = new Map();
  calls = new Map();
  /** The requests to resume that the server has not turned down. One with no `runId` may join any run. */
  rejoins = new Set();
  #chronicle;

  constructor(chronicle) {
    this.#chronicle = chronicle;
  }

  runPosted({ runId, threadId }, knowledge) {
    if (this.runs.has(runId)) return this.runs.get(runId);
    const order = this.runs.size + 1;
    const run = { name: `run${order}`, order, threadId, knowledge: knowledge.copy() };
    this.runs.set(runId, run);
    return run;
  }

  nameOfRun(runId) {
    return this.runs.get(runId)?.name ?? (runId ? 'a run never posted' : 'no run');
  }

  addReply(runId, words, isFinal) {
    const name = `r${this.replies.size + 1}`;
    const reply = { name, run: this.runs.get(runId), text: `${name} ${words}`, isFinal };
    this.replies.set(name, reply);
    return reply;
  }

  addCall(reply, { job, toolName }, reusedId) {
    const name = `c${this.calls.size + 1}`;
    const call = { name, job, toolName, toolCallId: reusedId ?? name, run: reply.run, effects: 0, denials: new Set() };
    this.calls.set(name, call);
    return call;
  }

  /** Arguments that were cut short do not name the call, but only calls with an id of their own stream them. */
  findCall(toolCallId, input) {
    // A page adds a suffix to an id that it has on another branch.
    return this.calls.get(toolCallId.split('~')[0]) ?? this.calls.get(input?.call);
  }

  replyOf(text) {
    return this.replies.get(text.split(' ')[0]);
  }

  toolBegins(call, runId, at) {
    const run = this.runs.get(runId);
    const { stop, name } = run;
    const mayBeRead = [...this.rejoins].some((rejoin) => !rejoin.runId || rejoin.runId === runId);
    if (call.run === run && call.madeAfterHangUp && !mayBeRead) {
      this.#chronicle.breach('weak stop', `${call.name} began in ${name} after its page had hung up`);
    }
    if (stop && stop.at < at && !stop.openCalls.has(call)) {
      this.#chronicle.breach('false stop', `${call.name} began in ${name} after ${stop.page} showed a confirmed stop`);
    }
    if (call.toolName === 'send_email' && !call.approved) {
      this.#chronicle.breach('unapproved', `${call.name} began, and nobody had approved it`);
    }
  }

  toolTakesEffect(call) {
    call.effects++;
    checkRepeat(call, this, this.#chronicle);
    this.#checkDenials(call);
  }

  /** The kit gives a call the result of its twin: one for the same job, from another device's run of the answer. */
  sourceOf(call, output) {
    const source = this.calls.get(output?.receipt);
    return source?.job === call.job && source.run !== call.run && call.effects === 0 ? source : call;
  }

  claimRan(call, claim) {
    if (call.effects === 0) this.#chronicle.breach('false claim', `${claim}, but it had no effect`);
  }

  /** Such a claim must stay true, so it is checked again if the call takes effect later. */
  claimNoEffect(call, claim) {
    call.denials.add(claim);
    this.#checkDenials(call);
  }

  #checkDenials(call) {
    if (call.effects === 0) return;
    for (const claim of call.denials) this.#chronicle.breach('false claim', `${claim}, but it took effect`);
  }
}

export const receiptOf = (call) => ({ receipt: call.name, job: call.job });
