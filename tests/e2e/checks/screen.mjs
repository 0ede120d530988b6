// A snapshot claims only what is true.
import { isDeepStrictEqual } from 'node:util';
import { assertHonest, partsOf } from '../../support/snapshot.mjs';
import { now } from '../chronicle.mjs';
import { receiptOf } from '../world/truth.mjs';

function checkCard(card, page, { truth, chronicle }) {
  const call = truth.findCall(card.id, card.input);
  if (!call) return chronicle.breach('false claim', `${page.name} shows ${card.id}, a call that was never made`);
  const claim = `${page.name} shows ${call.name} as ${card.status}`;
  if (card.status === 'completed') {
    const source = truth.sourceOf(call, card.output);
    truth.claimRan(source, claim);
    // In the app's own history, the user's word is the call's result.
    const quotesUser = card.resolvedByUser || String(card.output).includes('The user checked');
    if (!quotesUser && !isDeepStrictEqual(card.output, receiptOf(source))) {
      chronicle.breach('false claim', `${claim}, with the output ${JSON.stringify(card.output)}`);
    }
  }
  const isUsersWord = card.resolvedByUser && call.deniedByUser;
  if (['failed', 'cancelled', 'rejected'].includes(card.status) && !isUsersWord) truth.claimNoEffect(call, claim);
}

function checkText({ text }, page, { truth, chronicle }) {
  if (text && !truth.replyOf(text)?.text.startsWith(text)) {
    chronicle.breach('false text', `${page.name} shows "${text}", which the model did not say`);
  }
}

const lastWords = ({ messages }) => messages.at(-1)?.parts.findLast(({ type }) => type === 'text')?.text ?? '';

function checkDone(snapshot, page, { truth, chronicle }) {
  const text = lastWords(snapshot);
  const reply = truth.replyOf(text);
  if (!reply?.isFinal || reply.text !== text) {
    chronicle.breach('false done', `${page.name} is done, but "${text}" is not the model's whole last reply`);
  }
}

/** From now on, a tool may begin in that run only if its card is still open. */
function recordStop(snapshot, page, { truth }) {
  // A page that has joined another's run may not know its id.
  const run = truth.runs.get(snapshot.run.id) ?? truth.replyOf(lastWords(snapshot))?.run;
  if (!run) return;
  const open = partsOf(snapshot, 'tool').filter(({ status }) => status === 'cancelling');
  run.stop ??= {
    at: now(),
    page: page.name,
    openCalls: new Set(open.map(({ id, input }) => truth.findCall(id, input))),
  };
}

export function checkScreen(snapshot, page, world) {
  const { chronicle } = world;
  const { status, stop, error } = snapshot.run;
  chronicle.count('checked: snapshots');
  try {
    // After a look-up's 401, Retry is offered despite the open outcome, since it looks the call up again first.
    const mayLookUpAgain = chronicle.counts.has('lookup request: answered 401');
    const allowed = snapshot.run.allowed.filter((action) => !(action === 'retry' && mayLookUpAgain));
    assertHonest({ ...snapshot, run: { ...snapshot.run, allowed } });
  } catch ({ message }) {
    chronicle.breach('inconsistent', `on ${page.name}: ${message}`);
  }
  for (const card of partsOf(snapshot, 'tool')) checkCard(card, page, world);
  for (const part of partsOf(snapshot, 'text')) checkText(part, page, world);
  if (status === 'done') checkDone(snapshot, page, world);
  if (stop === 'confirmed') recordStop(snapshot, page, world);
  // Every fault in this test passes.
  if (error && !error.recoverable) {
    chronicle.breach('dead end', `${page.name} offers no retry after ${error.code} ${error.status ?? ''}`);
  }
}
