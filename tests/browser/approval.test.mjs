// What the approval card shows is what runs, on each surface that asks.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { becomes } from '../support/waiting.mjs';
import { assertAccessible, browserSuite, button, screenshot, shows } from './harness.mjs';

const suite = browserSuite('tests/browser/approval-fixture.jsx', { jsx: 'automatic', ignoreAnnotations: true });
const SURFACES = ['dom', 'react', 'element', 'console'];
const tags = (text) => String.fromCodePoint(...Array.from(text, (letter) => 0xe0000 + letter.charCodeAt(0)));

/** `input` is JSON text or a value. */
async function ask(t, surface, input, name = 'send_email') {
  const page = await suite.open(t);
  const json = typeof input === 'string' ? input : JSON.stringify(input);
  await page.evaluate((args) => ask(...args), [surface, name, json]);
  const card = page.locator('.rg-approval, .rg-op-approval');
  await card.waitFor();
  return { page, card };
}

const rows = (card) =>
  card
    .locator('.rg-arguments dt')
    .evaluateAll((names) => names.map((name) => [name.textContent, name.nextSibling.textContent]));

/** Whether the start of the element is what the reader has at that place on the screen. */
const isInSight = (locator) =>
  locator.evaluate((element) => {
    const { left, top } = element.getBoundingClientRect();
    return element.contains(element.getRootNode().elementFromPoint(left + 3, top + 8));
  });

const HIDDEN = [
  ['tags', `Hi${tags('ok')}`, 'Hi\\u{e006f}\\u{e006b}'],
  ['zero width', 'a\u200bb\u200dc\u2060d\ufeffe\u00ad', 'a\\u200bb\\u200dc\\u2060d\\ufeffe\\u00ad'],
  ['bidi', 'a\u200f\u061c\u2066b', 'a\\u200f\\u061c\\u2066b'],
  ['blanks', 'a\u00a0\u3164\u2800\u2028\t\r\0b ', 'a\\u00a0\\u3164\\u2800\\u2028\\t\\r\\u0000b␣'],
  ['selectors', '😀\ufe01\u{e0100} a\ufe0f', '😀\\ufe01\\u{e0100} a\\ufe0f'],
  ['false flag', `🏴${tags('ab\x7f')}`, '🏴\\u{e0061}\\u{e0062}\\u{e007f}'],
  ['joiners', 'ی\u200c\u200cخ', 'ی\\u200c\\u200cخ'],
  ['look-alike', 'p\u0430ypal.com', 'p\\u0430ypal.com'],
];

for (const surface of SURFACES) {
  test(`unseen characters are spelled out in values, field names and the tool's name (${surface})`, async (t) => {
    const input = { ...Object.fromEntries(HIDDEN), 'c\u202ecb': 'x' };
    const { page, card } = await ask(t, surface, input, 'send\u200b_email');
    assert.deepEqual(await rows(card), [...HIDDEN.map(([name, , shown]) => [name, shown]), ['c\\u202ecb', 'x']]);
    await shows(card, 'send\\u200b_email');
    assert.ok(await isInSight(card.locator('.rg-arguments .rg-unseen').first()));
    await screenshot(page, `approval-unseen-${surface}`);
  });

  test(`no value pushes another field out of sight (${surface})`, async (t) => {
    const long = 'A line of the message that goes on.\n'.repeat(200).trim();
    const { page, card } = await ask(t, surface, {
      subject: `Hi${'\n'.repeat(60)}there${' '.repeat(3000)}you`,
      message: { body: long, cc: 'eve@example.com' },
      footer: 'x'.repeat(5000),
      bcc: 'mallory@example.com',
    });
    await card.evaluate((element) => element.scrollIntoView());
    assert.equal((await rows(card))[0][1], 'Hi\\n×59\nthere␣×3000you');
    await shows(card.locator('.rg-out-of-view'), 'Scroll to read all of: message › body, footer');
    for (const text of ['eve@example.com', 'mallory@example.com'])
      assert.ok(await isInSight(card.getByText(text)), text);
    await screenshot(page, `approval-long-${surface}`);
    if (surface === 'dom') await assertAccessible(page);
  });

  test(`numbers show digit for digit, and a text cannot pass for another value (${surface})`, async (t) => {
    const { card } = await ask(t, surface, '{"id":1234567890123456789,"a":"5","b":null,"c":"null","d":"","e":[1,"1"]}');
    const shown = (await rows(card)).map(([, value]) => value);
    assert.deepEqual(shown, ['1234567890123456789', '"5"', 'null', '"null"', '""', '[1, "1"]']);
  });
}

test('ordinary emoji and writing stay as they are', async (t) => {
  const texts = [
    `👩‍👩‍👧‍👦 ❤️ 👍🏽 🏳️‍🌈 1️⃣ 🇳🇴 ⭐\ufe0f 🏴${tags('gbsct\x7f')}`,
    'می\u200cخواهم کتاب\u200cها را بخوانم',
    'مَرْحَبًا بِكُمْ',
    'क्\u200dष क्\u200cष र\u200d्य ශ්\u200dරී അവന്\u200d',
    'Привет, Ada. Γειά σου, 5 μm. Tiếng Việt. こんにちは',
    'Dear Ada,\n\n  indented\nBye',
  ];
  const { card } = await ask(t, 'dom', { ...texts });
  assert.deepEqual(
    (await rows(card)).map(([, value]) => value),
    texts,
  );
});

test('fields that do not fit are counted and named', async (t) => {
  const padding = Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`pad${index}`, index]));
  const { page, card } = await ask(t, 'dom', { ...padding, bcc: 'mallory@example.com' });
  await shows(card.locator('.rg-out-of-view'), /\d+ more, pad58, pad59, bcc$/);
  await screenshot(page, 'approval-many');
});

test('the form shows what is hidden, and an edit keeps the other fields to the digit', async (t) => {
  const note = JSON.stringify(`Hi${tags('x')}`);
  const body = JSON.stringify('Line\n'.repeat(80));
  const json = `{"id":1234567890123456789,"note":${note},"body":${body},"to":"ada"}`;
  const { page, card } = await ask(t, 'actions', json);
  await button(card, 'Edit').click();
  assert.equal(await page.getByRole('textbox', { name: 'id' }).inputValue(), '1234567890123456789');
  assert.equal(await page.getByRole('textbox', { name: 'note' }).inputValue(), '"Hi\\udb40\\udc78"');
  const to = page.getByRole('textbox', { name: 'to', exact: true });
  assert.ok(await isInSight(to));
  await to.fill('bob');
  await shows(card, 'Scroll to read all of: body');
  await screenshot(page, 'approval-form');
  await assertAccessible(page);
  await button(card, 'Send email').click();
  assert.deepEqual(await page.evaluate('actions'), [
    { type: 'approve', toolCallId: 'c', inputText: json.replace('ada', 'bob') },
  ]);
});

test('a number that the user types is posted digit for digit', async (t) => {
  const { page, card } = await ask(t, 'dom', { id: 1 });
  await button(card, 'Edit').click();
  await page.getByRole('textbox', { name: 'id' }).fill('9007199254740993');
  await button(card, 'Send email').click();
  await becomes(() => page.evaluate(() => posted[1]?.includes('9007199254740993')), true);
});

test('the console does not offer to approve arguments that it has cut', async (t) => {
  const { card } = await ask(t, 'console', { body: 'word '.repeat(4000), bcc: 'mallory@example.com' });
  await shows(card, 'too long to show in full');
  assert.ok(await button(card, 'Approve').isDisabled());
});

test('a diff spells out a change that would not be seen', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(() => showDiff({ before: '  a\nb\nc\nd', after: '  a\u200b\nb \nc\r\nd' }));
  assert.deepEqual(await page.locator('ins').allTextContents(), ['  a\\u200b', 'b␣', 'c\\r']);
});
