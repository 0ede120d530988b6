// The rules of docs/stopping.md and docs/threads.md, held against all that a day's devices showed, all that its
// agent was sent, and all that really ran.
import assert from 'node:assert/strict';
import { textsOf } from '../support.mjs';

const ENDED = ['done', 'interrupted', 'error'];
const AT_WORK = ['input_streaming', 'awaiting_approval', 'awaiting_input', 'running'];
const WITH_EFFECT = ['send_email', 'locate'];

const partsOf = (message, type) => message.parts.filter((part) => part.type === type);
const toolPartsOf = (message) => message.parts.filter(({ toolCallId }) => toolCallId);

export function newDay() {
  return {
    /** Each call with an effect that began: `{ id, prompt }`. */
    ran: [],
    /** Each request to the agent, with how many calls had begun by then. */
    requests: [],
    /** By device, each snapshot that it showed, and `'stop'` where its user pressed Stop. */
    screens: new Map(),
    approved: new Set(),
    /** The prompts whose user has asked for another answer. */
    repeatable: new Set(),
    /** For each time that a user agreed that work may be repeated, how many requests there had been. */
    confirmedAt: [],
  };
}

const hasRun = (day, id) => day.ran.some((call) => call.id === id);

function checkCall(day, { id, name, status, input }, prompt) {
  if (!WITH_EFFECT.includes(name)) return;
  if (status === 'completed') assert.ok(hasRun(day, id), `${id} showed as completed, and never ran.`);
  if (['cancelled', 'rejected'].includes(status)) assert.ok(!hasRun(day, id), `${id} showed as ${status}, and ran.`);
  if (status === 'awaiting_approval') assert.deepEqual(input, { to: prompt }, 'The card is not the call.');
}

function checkSnapshot(day, { run, messages }) {
  for (const [index, message] of messages.entries()) {
    if (message.role !== 'assistant') continue;
    const [prompt] = textsOf([messages[index - 1]]);
    const [calls, texts] = [partsOf(message, 'tool'), partsOf(message, 'text')];
    for (const call of calls) checkCall(day, call, prompt);
    // A message with a key below 0 is the device's own, which the server has yet to take.
    if (ENDED.includes(run.status) || messages[index + 1]?.key > 0) {
      for (const { id, status } of calls) assert.ok(!AT_WORK.includes(status), `${id} is ${status} after its run.`);
    }
    const whole = `Answer to ${prompt}`;
    for (const { text } of texts) assert.ok(whole.startsWith(text), `"${text}" has a gap or a repeat.`);
    if (message.status === 'done' && calls.length === 0) assert.equal(texts.at(-1).text, whole, 'Half shows as done.');
  }
}

/** What has shown stays, but for a Stop on a device that had less of it. After its own Stop, a device adds nothing. */
function checkTexts(shown) {
  const lengths = new Map();
  let isFrozen = false;
  for (const snapshot of shown) {
    if (snapshot === 'stop') {
      isFrozen = true;
      continue;
    }
    const { run, messages } = snapshot;
    isFrozen &&= run.stop === 'requested' && run.working;
    for (const { role, status, parts } of messages) {
      for (const part of role === 'assistant' ? partsOf({ parts }, 'text') : []) {
        const before = lengths.get(part.key) ?? 0;
        const mayShrink = part.status === 'interrupted' || run.stop === 'requested';
        assert.ok(part.text.length >= before || mayShrink, `"${part.text}" has lost text that had shown.`);
        if (isFrozen && status === 'streaming') assert.ok(part.text.length <= before, 'Text grew after Stop.');
        lengths.set(part.key, part.text.length);
      }
    }
  }
}

function checkRequests(day) {
  /** By id, each answer's text as the agent got it with a later prompt behind it. */
  const told = new Map();
  for (const [number, { messages, callsBefore }] of day.requests.entries()) {
    const turn = messages.findLastIndex(({ role }) => role === 'user');
    for (const [index, message] of messages.entries()) {
      for (const { toolCallId: id, type, state, errorText = '' } of toolPartsOf(message)) {
        const isBeingAnswered = index > turn && state === 'approval-responded';
        assert.ok(state.startsWith('output-') || isBeingAnswered, `The agent got ${id} with no outcome.`);
        if (!WITH_EFFECT.includes(type.slice('tool-'.length))) continue;
        if (state === 'output-available') assert.ok(hasRun(day, id), `The agent was told that ${id} ran.`);
        const isDenied = state === 'output-denied' || /never ran|did not run|before it ran/i.test(errorText);
        if (isDenied) assert.ok(!hasRun(day, id), `The agent was told that ${id} never ran: ${errorText}`);
      }
      // An edit takes the id of the prompt that it replaces.
      if (index >= turn || message.role === 'user') continue;
      const [text] = textsOf([message]);
      assert.ok(text.startsWith(told.get(message.id) ?? ''), `"${told.get(message.id)}" was later sent as "${text}".`);
      told.set(message.id, text);
    }
    const [prompt] = textsOf([messages[turn]]);
    const known = messages.slice(turn).flatMap(toolPartsOf);
    for (const { id } of day.ran.slice(0, callsBefore).filter((call) => call.prompt === prompt)) {
      const isAsked = day.repeatable.has(prompt) || day.confirmedAt.some((requests) => requests <= number);
      assert.ok(
        isAsked || known.some(({ toolCallId }) => toolCallId === id),
        `A request for "${prompt}" went unasked, with no word of ${id}, which had run.`,
      );
    }
  }
}

export function checkDay(day) {
  const ids = day.ran.map(({ id }) => id);
  assert.deepEqual(ids, [...new Set(ids)], 'A call ran twice.');
  for (const { id, prompt } of day.ran) {
    if (prompt.includes('send_email')) assert.ok(day.approved.has(id), `${id} ran unasked.`);
  }
  for (const shown of day.screens.values()) {
    for (const snapshot of shown) if (snapshot !== 'stop') checkSnapshot(day, snapshot);
    checkTexts(shown);
  }
  checkRequests(day);
}
