import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mountMarkdown } from 'runglass/dom';
import { sentenceGate } from 'runglass/gate';
import { bodyOf } from './support.mjs';

// Frames and checks are settled by hand, so that each test sees every state in between.
const waitingFrames = [];
globalThis.requestAnimationFrame = (callback) => waitingFrames.push(callback);
async function settle() {
  do {
    for (const callback of waitingFrames.splice(0)) callback();
    await new Promise(setImmediate);
  } while (waitingFrames.length > 0);
}

function gated(options) {
  const element = bodyOf('<div></div>').firstChild;
  const checks = [];
  const check = (text) => new Promise((resolve, reject) => checks.push({ text, resolve, reject }));
  const view = mountMarkdown(element, { gate: sentenceGate({ check, ...options }) });
  const shownAfter = async (action) => {
    action();
    await settle();
    return element.textContent;
  };
  return { view, checks, shownAfter, status: () => element.getAttribute('data-rg-gate') };
}

test('each sentence shows only once it has passed', async () => {
  const { view, checks, shownAfter } = gated();
  assert.equal(await shownAfter(() => view.push('Dr. Lee paid **3.50** today. Then she')), '');
  assert.equal(await shownAfter(() => checks[0].resolve(true)), 'Dr. Lee paid 3.50 today.');
  assert.equal(await shownAfter(() => view.end(' left')), 'Dr. Lee paid 3.50 today.');
  assert.equal(await shownAfter(() => checks[1].resolve(true)), 'Dr. Lee paid 3.50 today. Then she left');
  assert.deepEqual(
    checks.map(({ text }) => text),
    ['Dr. Lee paid **3.50** today. ', 'Then she left'],
  );
});

for (const [name, fail] of Object.entries({
  fails: (check) => check.resolve(false),
  throws: (check) => check.reject(new Error('offline')),
  'gives no verdict': (check) => check.resolve({ ok: false }),
})) {
  test(`nothing more shows after a check that ${name}`, async () => {
    const failed = [];
    const { view, checks, shownAfter, status } = gated({ onFail: (text) => failed.push(text) });
    await shownAfter(() => view.push('Good. Bad. Later. '));
    await shownAfter(() => checks[0].resolve(true));
    await shownAfter(() => fail(checks[1]));
    assert.equal(await shownAfter(() => view.end('More.')), 'Good.');
    assert.deepEqual([checks.length, failed], [2, ['Bad. ']]);
    assert.match(status(), /withheld/);
  });
}

test('the second mode shows progress, and then the whole text or none of it', async () => {
  for (const passes of [true, false]) {
    const { view, checks, shownAfter, status } = gated({ mode: 'whole' });
    assert.equal(await shownAfter(() => view.push('One. Two. ')), '');
    assert.equal(status(), 'Writing… 10 characters');
    assert.equal(await shownAfter(() => view.end('Three.')), '');
    assert.equal(await shownAfter(() => checks[0].resolve(passes)), passes ? 'One. Two. Three.' : '');
    assert.equal(status() === null, passes);
  }
});

test('a verdict shows nothing after a stop, and does not pass a text that was rewritten', async () => {
  const { view, checks, shownAfter } = gated();
  await shownAfter(() => view.push('One. Two'));
  await shownAfter(() => view.stop());
  assert.equal(await shownAfter(() => checks[0].resolve(true)), '');
  assert.equal(await shownAfter(() => view.push('. Three')), 'One.');
  await shownAfter(() => view.set('Other. Text'));
  assert.equal(await shownAfter(() => checks[1].resolve(true)), '');
  assert.equal(await shownAfter(() => checks[2].resolve(true)), 'Other.');
});
