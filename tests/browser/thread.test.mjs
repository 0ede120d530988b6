// The messages: how each state looks, what a frame costs, and what is never loaded.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { becomes, until } from '../support/waiting.mjs';
import {
  assertAccessible,
  browserSuite,
  button,
  copyWith,
  frames,
  hasFocus,
  runIs,
  say,
  screenshot,
  shows,
} from './harness.mjs';
import { states } from './states.mjs';

const suite = browserSuite('tests/browser/fixture.js');

/** Mounts a view of each snapshot. Their actions collect in `actions`. */
const show = (page, snapshots) =>
  page.evaluate((snapshots) => {
    window.actions = [];
    main.className = 'gallery';
    // A view uses the core that its store came from, and these stores come from none.
    renderMarkdown('');
    for (const snapshot of snapshots) {
      mountThread(
        main,
        { getSnapshot: () => snapshot, subscribe: () => {} },
        { usage: true, onAction: (action) => actions.push(action) },
      );
    }
  }, snapshots);

const answerWith = (...parts) => {
  const [[base]] = states;
  const message = {
    key: 1,
    id: 'a',
    role: 'assistant',
    status: 'done',
    parts: parts.map((part, key) => ({ key, ...part })),
  };
  return { ...base, run: { status: 'done', allowed: [], working: false }, messages: [message] };
};

test('every state says what it is, and offers its next step', async (t) => {
  const page = await suite.open(t);
  await show(
    page,
    states.map(([snapshot]) => snapshot),
  );
  const texts = await page.locator('.rg-thread').allInnerTexts();
  for (const [index, [, ...words]] of states.entries()) {
    for (const word of words) assert.ok(texts[index].includes(word), `${word} in ${texts[index]}`);
  }
  assert.doesNotMatch(texts.join(), /Failed to fetch|limits\./);
  const looks = await page.locator('.rg-tool').evaluateAll((tools) =>
    tools.map((tool) => {
      const glyph = tool.querySelector('.rg-glyph');
      return [tool.dataset.look, getComputedStyle(glyph).borderTop + getComputedStyle(glyph, '::before').content];
    }),
  );
  assert.equal(new Set(new Map(looks).values()).size, 15, 'Each of the 15 looks of a call differs from the rest.');
  await screenshot(page, 'states');
  await assertAccessible(page);

  assert.ok(await button(page.locator('.rg-approval', { hasText: 'has expired' }), 'Send email').isDisabled());
  for (const name of ['Retry', 'It happened', 'It did not happen', 'Try a broader search'])
    await button(page, name).click();
  await page.getByRole('textbox', { name: 'Your answer' }).fill('Monday');
  await button(page, 'Submit').click();
  assert.deepEqual(await page.evaluate('actions'), [
    { type: 'retry' },
    { type: 'resolveOutcome', toolCallId: 'c', status: 'completed' },
    { type: 'resolveOutcome', toolCallId: 'c', status: 'cancelled' },
    { type: 'send', text: 'Try a broader search' },
    { type: 'respond', toolCallId: 'c', output: 'Monday' },
  ]);
});

test('an approval sends only valid edits, and leaves other arguments as they were', async (t) => {
  const page = await suite.open(t);
  const call = {
    type: 'tool',
    id: 'c',
    name: 'book',
    status: 'awaiting_approval',
    input: { note: 'a\r\nb', seats: 2 },
    approval: { editable: true },
  };
  await show(page, [{ ...answerWith(call), run: { status: 'awaiting_approval', allowed: [] } }]);
  await button(page, 'Edit').click();
  await button(page, 'Book').click();
  await page.getByLabel('seats').fill('three');
  await button(page, 'Book').click();
  await page.getByLabel('seats').fill('3');
  await button(page, 'Book').dblclick();
  assert.deepEqual(await page.evaluate('actions'), [
    { type: 'approve', toolCallId: 'c' },
    { type: 'approve', toolCallId: 'c', input: { note: 'a\r\nb', seats: 3 } },
  ]);
});

test('parts stay text, nest, and load nothing unasked', async (t) => {
  const page = await suite.open(t, '/fixture', { expected: /404/ });
  const markup = '<img src="/markup.png">';
  const call = {
    type: 'tool',
    id: 'c',
    name: 'constructor',
    status: 'running',
    input: { [markup]: markup },
    output: 'Half',
    preliminary: true,
  };
  const subagent = {
    type: 'subagent',
    id: 's',
    name: 'Checker',
    toolCallId: 'c',
    after: 1,
    status: 'running',
    parts: [{ key: 50, type: 'text', text: 'Checking', status: 'streaming' }],
  };
  const snapshot = answerWith(
    { type: 'reasoning', text: 'Hidden **thought**', status: 'done' },
    call,
    { type: 'source', id: '1', title: markup, url: 'https://example.com/a' },
    { type: 'file', mediaType: 'image/png', filename: 'chart.png', url: '/chart.png' },
    { type: 'file', mediaType: 'text/html', filename: 'page.html', data: btoa(markup) },
    { type: 'data', name: 'weather', data: { degrees: 21 } },
    subagent,
  );
  await show(page, [{ ...snapshot, state: { step: 'two' } }]);

  await shows(page.locator('.rg-tool + .rg-subagent'), /Checker.*Running.*Checking/s);
  assert.doesNotMatch(await page.locator('main').textContent(), /thought|Half|degrees/);
  for (const name of ['Reasoning', 'Constructor', 'weather', 'Shared state'])
    await page.locator('summary', { hasText: name }).click();
  await page.getByText('two').waitFor();
  await shows(page.locator('main'), /Hidden thought.*<img src.*Output so far\s+Half.*example.com.*degrees\s+21/is);
  assert.equal(await page.getByRole('link', { name: markup }).getAttribute('rel'), 'noopener noreferrer');
  assert.match(
    await page.getByRole('link', { name: 'page.html' }).getAttribute('href'),
    /^data:application\/octet-stream/,
  );
  assert.equal(await page.locator('img, [style]').count(), 0);
  assert.deepEqual(
    suite.requested.filter((url) => url.endsWith('.png')),
    [],
  );
  await screenshot(page, 'parts');
  await assertAccessible(page);

  await Promise.all([page.waitForRequest('**/chart.png'), button(page, 'Show image').click()]);
});

test('a slot that throws leaves the plain card, and a reducer offers no actions', async (t) => {
  const page = await suite.open(t, '/fixture', { expected: /Bad slot/ });
  await page.evaluate(() => {
    const reducer = createReducer({ protocol: 'ai-sdk' });
    const fails = () => {
      throw new Error('Bad slot');
    };
    window.view = mountThread(main, reducer, { tools: { send: fails } });
    const events = [
      { type: 'tool-input-available', toolCallId: 'c', toolName: 'send', input: { to: 'a@example.com' } },
      { type: 'tool-approval-request', toolCallId: 'c', approvalId: 'p' },
      { type: 'finish' },
    ];
    reducer.feed(new TextEncoder().encode(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')));
    reducer.end();
  });
  await page.locator('.rg-approval').waitFor();
  await shows(page.locator('.rg-tool'), /Send.*Needs approval/s);
  assert.equal(await page.getByRole('button').count(), 0);
  assert.equal(await page.evaluate(() => view.dispose() ?? main.childElementCount), 0);
});

test('there is at most one render a frame, and a run finishes with frames withheld', async (t) => {
  const page = await suite.open(t);
  const result = await page.evaluate(async () => {
    const callbacks = [];
    window.requestAnimationFrame = (callback) => callbacks.push(callback);
    const task = () => new Promise((wake) => setTimeout(wake));
    chat();
    let renders = 0;
    const changes = { subtree: true, childList: true, characterData: true };
    new MutationObserver(() => renders++).observe(main.querySelector('.rg-thread'), changes);
    const counts = [];
    const sending = session.send('Go');
    await wire.request(1);
    wire.begin('Start');
    for (let frame = 0; frame < 5; frame++) {
      for (let chunk = 0; chunk < 5; chunk++) await task(wire.text(' more'));
      const between = renders;
      for (const callback of callbacks.splice(0)) await task(callback());
      counts.push([between, renders - between]);
      renders = 0;
    }
    wire.text(' end');
    wire.finish();
    await sending;
    const status = session.getSnapshot().run.status;
    for (const callback of callbacks.splice(0)) callback();
    return { counts, status, text: main.querySelector('.rg-text').textContent };
  });
  assert.deepEqual(result.counts, Array(5).fill([0, 1]));
  assert.equal(result.status, 'done');
  assert.equal(result.text.trim(), `Start${' more'.repeat(25)} end`);
});

for (const [kind, opening, closing] of [
  ['JSON', '{"body":"', '"}'],
  ['plain text', '', ''],
]) {
  test(`scenario 27: a 1 MB argument in ${kind} after 500 messages`, async (t) => {
    const page = await suite.open(t);
    await page.evaluate(async (opening) => {
      chat({}, { messages: earlier(500) });
      void session.send('Go');
      await wire.request(1);
      wire.push({ type: 'start' }, { type: 'tool-input-start', toolCallId: 'c', toolName: 'write' });
      window.delta = (inputTextDelta) => ({ type: 'tool-input-delta', toolCallId: 'c', inputTextDelta });
      wire.push(delta(opening));
      window.bursts = async (count) => {
        for (let burst = 0; burst < count; burst++)
          await frame(wire.push(...Array(5000).fill(delta('twenty bytes of text'))));
      };
      await bursts(5);
      window.oldChanges = 0;
      const observer = new MutationObserver((records) => {
        oldChanges += records.length;
      });
      for (const old of main.querySelectorAll('[data-id^=m]'))
        observer.observe(old, { subtree: true, childList: true, attributes: true, characterData: true });
    }, opening);
    await page.getByText('500,000 characters').waitFor();
    assert.ok((await page.locator('.rg-tool').textContent()).length < 100);

    await page.locator('.rg-tool summary').click();
    await Promise.all([page.evaluate('bursts(5)'), page.getByRole('textbox').pressSequentially('typing')]);
    await page.getByText('1,000,000 characters').waitFor();
    assert.ok((await page.locator('.rg-tool').textContent()).length < 5000);
    assert.equal(await page.getByRole('textbox').inputValue(), 'typing');
    assert.equal(await page.evaluate('oldChanges'), 0);

    const sentLength = await page.evaluate(async (closing) => {
      const text = 'twenty bytes of text'.repeat(50_000);
      const input = closing ? { body: text } : text;
      wire.push(delta(closing), { type: 'tool-input-available', toolCallId: 'c', toolName: 'write', input });
      wire.push({ type: 'tool-output-available', toolCallId: 'c', output: 'ok' }, { type: 'finish' });
      wire.close();
      void session.send('Next');
      const sent = (await wire.request(2)).messages.at(-2).parts.find((part) => part.toolCallId).input;
      return (sent.body ?? sent).length;
    }, closing);
    assert.equal(sentLength, 1_000_000);
  });
}

test('scenario 30: selection and position outlast a fence closing and the finish', async (t) => {
  const page = await suite.open(t);
  const source = `${Array.from({ length: 40 }, (_, index) => `Paragraph ${index} is here.`).join('\n\n')}\n\n\`\`\`js\nconst first = 1;\n`;
  const rest = `const second = 2;\n\`\`\`\n\n${'More text.\n\n'.repeat(20)}The end.`;
  const distanceToEnd = () =>
    page.locator('.rg-scroller').evaluate((box) => box.scrollHeight - box.clientHeight - box.scrollTop);
  await page.evaluate(() => {
    chat();
    window.heard = [];
    new MutationObserver((records) =>
      heard.push(...records.flatMap((record) => [...record.addedNodes].map((node) => node.textContent))),
    ).observe(main.querySelector('[aria-live]'), { childList: true });
  });
  await say(page, 'Go');
  await page.evaluate(async (source) => (await wire.request(1)) && wire.begin(source), source);
  await page.getByText('const first').waitFor();
  await frames(page);
  await until(async () => (await distanceToEnd()) < 2);

  await page.mouse.move(500, 300);
  await page.mouse.wheel(0, -200);
  await until(async () => (await distanceToEnd()) > 198);
  await button(page, 'Jump to latest').waitFor();
  await page.evaluate(() => {
    const textIn = (element) => document.createTreeWalker(element, NodeFilter.SHOW_TEXT).nextNode();
    const paragraph = [...main.querySelectorAll('.rg-text p')].at(-1);
    getSelection().setBaseAndExtent(textIn(paragraph), 10, textIn(main.querySelector('pre code')), 5);
  });
  const reading = () => page.evaluate(() => [getSelection().toString(), main.querySelector('.rg-scroller').scrollTop]);
  await frames(page);
  const before = await reading();
  assert.match(before[0], /^39 is here.*const$/s);
  await page.evaluate(async (rest) => {
    for (const piece of rest.match(/.{1,12}/gs)) await frame(wire.text(piece));
    wire.finish();
  }, rest);
  await runIs(page, 'done');
  assert.deepEqual(await reading(), before);

  // With no room for it above the composer, the button goes.
  const viewport = page.viewportSize();
  await page.setViewportSize({ ...viewport, height: 100 });
  await button(page, 'Jump to latest').waitFor({ state: 'hidden' });
  await page.setViewportSize(viewport);
  await button(page, 'Jump to latest').click();
  await until(async () => (await distanceToEnd()) < 2);
  assert.equal(await copyWith(button(page.locator('.rg-assistant .rg-actions'), 'Copy')), source + rest);

  await say(page, 'Again');
  const next = await page.evaluate(() => wire.request(2));
  assert.equal(next.messages[1].parts.find((part) => part.type === 'text').text, source + rest);
  await runIs(page, 'waiting');
  await page.evaluate(() => {
    wire.push({ type: 'tool-input-available', toolCallId: 'c', toolName: 'send', input: {} });
    wire.push({ type: 'tool-approval-request', toolCallId: 'c', approvalId: 'p' }, { type: 'finish' });
    wire.close();
  });
  await button(page, 'Cancel').click();
  await page.evaluate(async () => (await wire.request(3)) && wire.push({ type: 'error', errorText: 'Overloaded' }));
  await runIs(page, 'error');
  const heard = await page.evaluate('heard');
  assert.match(heard[1] + heard[2], /^Answer finished. Paragraph 0 is here.\n.*The end.$/s);
  assert.deepEqual(heard.toSpliced(1, 2), [
    'The assistant is working.',
    'The assistant is working.',
    'The assistant asks to run send.',
    'Something went wrong. Overloaded',
  ]);
});

test('a long thread opens at its end, skips what is off screen, and can still be searched', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(() => chat({}, { messages: earlier(2000) }));
  const isRendered = (id) =>
    page.evaluate((id) => main.querySelector(`[data-id=${id}]`).checkVisibility({ contentVisibilityAuto: true }), id);
  await until(async () => {
    const last = await page.locator('[data-id=m1999]').boundingBox();
    return last.y > 0 && last.y < 800;
  });
  await becomes(() => isRendered('m3'), false);
  assert.ok(await page.evaluate(() => find('Answer 3 of many')));
  assert.equal(await page.evaluate(() => getSelection().anchorNode.parentElement.closest('article').dataset.id), 'm3');
});

test('with `endFirst`, a long thread shows its end before its start is drawn, and then has all in order', async (t) => {
  const page = await suite.open(t);
  const drawn = await page.evaluate(() => {
    chat({ endFirst: true }, { messages: earlier(300) });
    return ['m3', 'm299'].map((id) => main.querySelector(`[data-id=${id}]`) !== null);
  });
  assert.deepEqual(drawn, [false, true]);
  await becomes(
    () => page.evaluate(() => Array.from(main.querySelectorAll('article'), (article) => article.dataset.id)),
    Array.from({ length: 300 }, (_, index) => `m${index}`),
  );
  await until(async () => (await page.locator('[data-id=m299]').boundingBox()).y < 800);
});

test('a long thread keeps its order when an edit cuts it short, and when that branch comes back', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(() => chat({}, { messages: earlier(200) }));
  const agrees = (count) =>
    until(() =>
      page.evaluate((count) => {
        const shown = Array.from(main.querySelectorAll('article'), (article) => article.dataset.id);
        return shown.length === count && `${shown}` === `${session.getSnapshot().messages.map(({ id }) => id)}`;
      }, count),
    );
  await agrees(200);
  for (const [turn, index] of [198, 150, 20, 0].entries()) {
    await page.evaluate(
      async ([turn, index]) => {
        const ended = session.edit(`m${index}`, 'Changed');
        await wire.request(turn + 1);
        wire.begin('New.');
        wire.finish();
        await ended;
      },
      [turn, index],
    );
    await agrees(index + 2);
    assert.equal(await page.locator('.rg-batch:empty').count(), 0);
    await page.evaluate(() => session.switchBranch('m199'));
    await agrees(200);
  }
});

test('a long question shows its start, and the rest on request', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(async () => {
    chat();
    void session.send('Go');
    await wire.request(1);
    const input = { draft: `First line\n${'Another line\n'.repeat(5000)}Last line` };
    wire.push({ type: 'start' }, { type: 'tool-input-available', toolCallId: 'c', toolName: 'review', input });
    wire.push({ type: 'finish' });
    wire.close();
  });
  await runIs(page, 'awaiting_input');
  const note = page.locator('.rg-note');
  await shows(note, 'First line');
  assert.ok((await note.textContent()).length < 5000);
  await button(note, 'Show all').click();
  await shows(note, 'Last line');
});

test('a very long answer is announced whole in short pieces, and its old blocks are skipped but found', async (t) => {
  const page = await suite.open(t);
  const heard = await page.evaluate(async () => {
    chat();
    const region = main.querySelector('[aria-live]');
    const said = new Promise((resolve) => {
      const listen = (records) => {
        const added = records.flatMap(({ addedNodes }) => [...addedNodes].map((node) => node.textContent));
        const first = added.findIndex((text) => text.startsWith('Answer'));
        if (first >= 0) resolve(added.slice(first));
      };
      new MutationObserver(listen).observe(region, { childList: true });
    });
    void session.send('Go');
    await wire.request(1);
    wire.begin(Array.from({ length: 600 }, (_, index) => `Paragraph number ${index} ends.`).join('\n\n'));
    wire.finish();
    return said;
  });
  const sentences = Array.from({ length: 600 }, (_, index) => `Paragraph number ${index} ends.`);
  assert.equal(heard.join('').replace(/\s+/g, ' '), `Answer finished. ${sentences.join(' ')}`);
  for (const piece of heard) assert.ok(piece.length <= 1000 && piece.trimEnd().endsWith('ends.'), piece);
  const paragraphs = page.locator('.rg-markdown p');
  assert.deepEqual(await paragraphs.evaluateAll((all) => all.map((p) => Number(p.textContent.match(/\d+/)))), [
    ...Array(600).keys(),
  ]);
  await until(() => paragraphs.nth(300).evaluate((p) => !p.checkVisibility({ contentVisibilityAuto: true })));
  assert.ok(await page.evaluate(() => window.find('Paragraph number 300 ends')));
});

test('an answer of many parts keeps their order, skips those off screen, and is announced whole', async (t) => {
  const page = await suite.open(t);
  const names = Array.from({ length: 300 }, (_, index) => `call${index}`);
  await page.evaluate(async (names) => {
    chat();
    window.heard = '';
    new MutationObserver(() => {
      heard += main.querySelector('[aria-live]').textContent;
    }).observe(main.querySelector('[aria-live]'), { childList: true });
    void session.send('Go');
    await wire.request(1);
    // This text shows late, and moves every call down by one.
    wire.push({ type: 'start' }, { type: 'text-start', id: 'first' });
    for (const name of names) {
      wire.push({ type: 'tool-input-available', toolCallId: name, toolName: name, input: {} });
      wire.push({ type: 'tool-output-available', toolCallId: name, output: 'Found' });
    }
    while (!main.querySelector('[data-tool=call299]')) await frame();
    wire.push({ type: 'text-delta', id: 'first', delta: 'First.' }, { type: 'text-end', id: 'first' });
    wire.push(wire.say.openText());
    wire.text('Last.');
    wire.finish();
  }, names);
  await runIs(page, 'done');
  const parts = page.locator('.rg-assistant :is(.rg-tool, .rg-text)');
  assert.deepEqual(await parts.evaluateAll((all) => all.map((part) => part.dataset.tool ?? part.textContent)), [
    'First.',
    ...names,
    'Last.',
  ]);
  assert.match(await page.evaluate('heard'), /First\.\s+Last\./);
  await becomes(() => parts.nth(100).evaluate((part) => part.checkVisibility({ contentVisibilityAuto: true })), false);
});

test('editing and regenerating make branches, and only the shown one is sent', async (t) => {
  const page = await suite.open(t);
  const sentTexts = async (number, text) => {
    const { messages } = await page.evaluate(([number, text]) => wire.answer(number, text), [number, text]);
    await page.locator('.rg-text', { hasText: text }).waitFor();
    await runIs(page, 'done');
    return messages.map((message) => message.parts.find((part) => part.type === 'text').text);
  };
  await page.evaluate(() => chat());
  await say(page, 'First');
  await sentTexts(1, 'One');
  await button(page, 'Regenerate').click();
  assert.deepEqual(await sentTexts(2, 'Two'), ['First']);
  await button(page, 'Previous version').click();
  await page.getByText('1/2').waitFor();
  await hasFocus(button(page, 'Previous version'));
  await say(page, 'Go on');
  assert.deepEqual(await sentTexts(3, 'Three'), ['First', 'One', 'Go on']);

  await button(page, 'Edit message').first().click();
  await page.keyboard.press('Escape');
  await hasFocus(button(page, 'Edit message').first());
  await page.keyboard.press('Enter');
  await page.keyboard.insertText(', changed');
  await page.keyboard.press('Enter');
  assert.deepEqual(await sentTexts(4, 'Four'), ['First, changed']);
  assert.equal(await page.locator('article').count(), 2);
  await button(page, 'Previous version').click();
  await page.locator('.rg-text', { hasText: 'Three' }).waitFor();
});
