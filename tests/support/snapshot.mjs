// Reading a snapshot, and what must hold of every one.
import assert from 'node:assert/strict';

const flatten = (parts) => parts.flatMap((part) => [part, ...flatten(part.parts ?? [])]);

export const partsOf = ({ messages }, type) =>
  flatten(messages.filter(({ role }) => role === 'assistant').flatMap(({ parts }) => parts)).filter(
    (part) => !type || part.type === type,
  );

export const textOf = (snapshot, type = 'text') =>
  partsOf(snapshot, type)
    .map(({ text }) => text)
    .join('');

export const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);

export const hasEnded = ({ run }) => ['idle', 'done', 'interrupted', 'error'].includes(run.status);

export function assertHonest(snapshot) {
  const { run, messages } = snapshot;
  const tools = partsOf(snapshot, 'tool');
  assert.ok(run.allowed.includes('send'), 'a new message is always allowed');
  assert.equal(new Set(tools.map(({ id }) => id)).size, tools.length, 'each card has its own id');
  assert.equal(new Set(messages.map(({ id }) => id)).size, messages.length, 'each message has its own id');
  for (const { parts, incomplete } of messages) assert.ok(parts.length > 0 || incomplete, 'no message is empty');
  if (tools.some(({ status }) => status === 'cancelling')) {
    assert.ok(!run.allowed.includes('retry') && !run.allowed.includes('regenerate'), 'nothing is repeated blindly');
  }
  if (!hasEnded(snapshot)) return;
  const busy = ['streaming', 'running', 'input_streaming', 'awaiting_approval', 'awaiting_input'];
  for (const { type, role, status } of [...messages, ...partsOf(snapshot)]) {
    assert.ok(!busy.includes(status), `the run is ${run.status}, and a ${type ?? role} is still ${status}`);
  }
}
