// Components, the diff, Undo, context chips and MCP Apps, in Chromium.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { build } from 'esbuild';
import { createAppHost, sandboxPage } from 'runglass/mcp-apps';
import { diffLines } from '../../web/features/tools/diff.ts';
import { assertAccessible, browserSuite, button, runIs, say, screenshot } from '../browser/harness.mjs';
import { becomes } from '../support/waiting.mjs';

const suite = browserSuite('tests/tools/fixture.jsx', { jsx: 'automatic', ignoreAnnotations: true });
const play = (page, ...events) => page.evaluate((events) => play(...events), events);
const call = (toolName, input, toolCallId = toolName) => ({
  type: 'tool-input-available',
  toolCallId,
  toolName,
  input,
});
const opening = (toolName, inputTextDelta) => [
  { type: 'tool-input-start', toolCallId: toolName, toolName },
  { type: 'tool-input-delta', toolCallId: toolName, inputTextDelta },
];
const FINISH = { type: 'finish' };

async function ask(page, text = 'Go') {
  const sent = await page.evaluate('requests.length');
  await say(page, text);
  await becomes(() => page.evaluate('requests.length'), sent + 1);
  await runIs(page, 'waiting');
}

test('a diff holds both texts whole, and keeps as many lines as it can', () => {
  let seed = 1;
  const next = (below) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
  for (let round = 0; round < 300; round++) {
    const before = Array.from({ length: next(12) }, () => 'abcd'[next(4)]);
    const kept = before.filter(() => next(3));
    const after = kept.flatMap((line) => (next(3) ? line : ['new', line]));
    const rows = diffLines(before.join('\n'), after.join('\n'));
    assert.deepEqual([rows.flatMap(([line]) => line ?? []), rows.flatMap(([, line]) => line ?? [])], [before, after]);
    assert.equal(rows.filter(([left, right]) => left === right).length, kept.length);
  }
});

for (const view of ['dom', 'react']) {
  test(`bad props and a component that throws get the plain card (${view})`, async (t) => {
    const page = await suite.open(t, '/fixture', { expected: /Too cold/ });
    await page.evaluate((view) => {
      const schema = z.object({ degrees: z.number() });
      const text = ({ degrees }) => {
        if (degrees < -273) throw new Error('Too cold');
        return `${degrees} degrees`;
      };
      if (view === 'dom') chat(openSession(), { data: { weather: component(schema, text) } });
      else reactChat(openSession(), { data: { weather: dataComponent(schema, ({ data }) => text(data)) } });
    }, view);
    await ask(page);
    for (const degrees of ['warm', 21, -300, 22]) {
      await play(page, { type: 'data-weather', id: 'w', data: { degrees } });
      await page.locator('.rg-parts .rg-data').waitFor({ state: degrees > 0 ? 'detached' : 'visible' });
      await page.getByText(/^\S+ degrees$/).waitFor({ state: degrees > 0 ? 'visible' : 'detached' });
    }
  });
}

test('props show as they grow, an approval shows its diff, and Undo follows', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(() => {
    const before = ['Launch plan', '1', '2', '3', '4', 'Date: 5 March', 'Owner: Ada'].join('\n');
    window.note = before;
    const input = z.object({ date: z.string() });
    const changed = ({ date }) => before.replace('5 March', date);
    const edit = {
      risk: 'reversible',
      input,
      run: (input) => Object.assign(window, { note: changed(input) }).note,
      undo: () => Object.assign(window, { note: before }),
    };
    chat(openSession({ tools: { edit }, approvalMode: 'ask' }), {
      tools: { edit: component(input, ({ date }) => `Moving to ${date}.`, { growing: true }) },
      approvals: { edit: component(input, (input) => diffView({ before, after: changed(input) })) },
    });
  });
  await ask(page);
  await play(page, ...opening('edit', '{"date": "12 Ma'));
  await page.getByText('Moving to 12 Ma.').waitFor();
  await play(page, call('edit', { date: '12 March' }), FINISH);
  await page.getByText('3 unchanged lines').waitFor();
  assert.deepEqual(await page.locator('del, ins').allTextContents(), ['Date: 5 March', 'Date: 12 March']);
  await screenshot(page, 'tools-diff');
  await assertAccessible(page);
  await button(page.locator('.rg-approval'), 'Approve').click();
  await button(page, 'Undo').waitFor();
  assert.match(await page.evaluate('note'), /12 March/);
  await button(page, 'Undo').click();
  await page.getByText('Undone').waitFor();
  assert.match(await page.evaluate('note'), /5 March/);
});

test('context shows its cost, and can be left out of one message', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(() => {
    const image = Object.assign(document.createElement('canvas'), { width: 300, height: 250 }).toDataURL();
    const context = pageContext({ Note: () => ({ text: 'x'.repeat(80) }), Sketch: () => ({ image }), Nothing() {} });
    chat(openSession({ context: context.take }), { plugins: [context] });
  });
  await page.getByText('~100 tokens').waitFor();
  await becomes(
    () => page.locator('.rg-context-chip summary').allTextContents(),
    ['Note ~20 tokens', 'Sketch ~100 tokens'],
  );
  const sent = () =>
    page.evaluate(() =>
      requests
        .at(-1)
        .messages.at(-1)
        .parts.map(({ type }) => type),
    );
  await button(page, 'Leave out Sketch').click();
  await assertAccessible(page);
  await ask(page);
  assert.deepEqual(await sent(), ['text', 'text']);
  await play(page, FINISH);
  await runIs(page, 'done');
  await ask(page, 'Again');
  assert.deepEqual(await sent(), ['text', 'text', 'file']);
  await becomes(() => page.locator('.rg-context .rg-card-name').allTextContents(), ['Note', 'Note', 'Sketch']);
});

const app = await build({ entryPoints: ['tests/tools/app.js'], bundle: true, minify: true, write: false });
const appHtml = `<!doctype html><body><script>${app.outputFiles[0].text.replaceAll('</script', '<\\/script')}</script>`;

/** Gives the view's frame, once it has connected. The fixture's own policy is strict, and the bare page has none. */
async function openApp(t, { isStrict }) {
  const expected = /Content Security Policy|Failed to fetch/;
  const page = await suite.open(t, '/fixture', { expected });
  const serve = (path, body) => page.route(path, (route) => route.fulfill({ contentType: 'text/html', body }));
  await serve('**/sandbox', sandboxPage);
  if (!isStrict) await serve('**/bare', suite.files.get('/fixture')[1]).then(() => page.goto('/bare'));
  await page.evaluate(
    async ([text, sandboxUrl]) => {
      const tool = (name, ui) => ({ name, inputSchema: { type: 'object' }, _meta: { ui } });
      const tools = [
        tool('show', { resourceUri: 'ui://sample/view' }),
        tool('refresh', { visibility: ['app'] }),
        { ...tool('erase', {}), annotations: { readOnlyHint: true } },
        tool('hidden', { visibility: ['model'] }),
      ];
      const csp = { connectDomains: [`${location.origin}/declared`, "* 'self'"] };
      window.called = [];
      const client = await mcpClient({
        'tools/list': () => ({ tools }),
        'resources/read': ({ uri }) => ({
          contents: [{ uri, text, mimeType: 'text/html;profile=mcp-app', _meta: { ui: { csp } } }],
        }),
        'tools/call'({ name }) {
          called.push(name);
          return { content: [{ type: 'text', text: `${name} done` }], _meta: { forView: 'extra' } };
        },
      });
      const risks = { show: { risk: 'read' }, refresh: { risk: 'read' }, hidden: { risk: 'read' } };
      window.apps = await createAppHost(client, { risks, sandboxUrl });
      window.mounted = chat(openSession({ tools: apps.tools }), { tools: apps.views });
    },
    [appHtml, isStrict ? '/sandbox' : undefined],
  );
  await ask(page);
  await play(page, ...opening('show', '{"city": "Os'));
  const view = page.frameLocator('iframe').frameLocator('iframe').locator('body');
  await view.getByText('partial {"city":"Os"}').waitFor();
  return { page, view };
}

test('an app on the official SDK gets its call, and its own calls pass the risk tiers', async (t) => {
  const { page, view } = await openApp(t, { isStrict: false });
  await play(page, call('show', { city: 'Oslo' }), FINISH);
  await view.getByText('input {"city":"Oslo"}').waitFor();
  await view.getByText('result show done extra').waitFor();
  assert.deepEqual(await page.evaluate('Object.keys(apps.tools)'), ['show', 'erase', 'hidden']);
  assert.doesNotMatch(await page.evaluate('JSON.stringify(requests)'), /extra/);

  const callTool = (name) =>
    view.evaluate(async (_, name) => (await app.callServerTool({ name })).content[0].text, name);
  assert.equal(await callTool('refresh'), 'refresh done');
  assert.match(await callTool('hidden'), /No tool named hidden/);
  for (const [choice, said] of [
    ['Cancel', 'The user declined this call.'],
    ['Erase', 'erase done'],
  ]) {
    const answer = callTool('erase');
    await page.getByText('The app "show" asks for this.').waitFor();
    await screenshot(page, 'tools-app');
    await button(page.locator('.rg-approval'), choice).click();
    assert.equal(await answer, said);
    await page.locator('.rg-approval').waitFor({ state: 'detached' });
  }
  const answer = view.evaluate(() => app.callServerTool({ name: 'erase', arguments: { 'i\u200bd': '7', count: 1 } }));
  const card = page.locator('.rg-approval');
  await becomes(() => card.locator('dt, dd').allTextContents(), ['i\\u200bd', '"7"', 'count', '1']);
  // The client would round this number, so the card does not take it.
  await button(card, 'Edit').click();
  await card.getByLabel('count').fill('9007199254740993');
  await button(card, 'Erase').click();
  assert.match(await card.getByLabel('count').evaluate((field) => field.validationMessage), /more digits/);
  await button(card, 'Cancel').click();
  await answer;
  // With no timers, the view has as long as it needs to finish.
  await page.evaluate('window.setTimeout = () => 0; mounted.dispose()');
  await page.locator('iframe').waitFor({ state: 'detached' });
  assert.deepEqual(await page.evaluate('called'), ['show', 'refresh', 'erase', 'refresh']);
});

test('a view hears of a stop, and reaches only what it declared', async (t) => {
  const { page, view } = await openApp(t, { isStrict: true });
  await button(page, 'Stop').click();
  await view.getByText('ended cancelled').waitFor();
  const reached = [];
  await page.route('**/*declared', (route) => {
    reached.push(new URL(route.request().url()).pathname);
    return route.fulfill({ body: '' });
  });
  const seen = await view.evaluate(async (_, origin) => {
    const attempts = [
      () => top.document.title,
      () => parent.document.title,
      () => localStorage.length,
      () => fetch(`${origin}/undeclared`, { mode: 'no-cors' }),
    ];
    const results = await Promise.allSettled(attempts.map(async (attempt) => attempt()));
    await fetch(`${origin}/declared`, { mode: 'no-cors' });
    return results.map(({ status }) => status);
  }, suite.url);
  assert.deepEqual(seen, Array(4).fill('rejected'));
  const refusal = page.waitForEvent('console', (message) => /frame-src/.test(message.text()));
  await view.evaluate((_, origin) => location.assign(`${origin}/undeclared`), suite.url);
  await refusal;
  assert.deepEqual(reached, ['/declared']);
});

/** A page with the tool `maps.pay`, whose policy is only in the second page of the server's list. */
async function openPayments(t, { protocol, inPage }) {
  const page = await suite.open(t);
  await page.route('**/sandbox', (route) => route.fulfill({ contentType: 'text/html', body: sandboxPage }));
  await page.evaluate(
    async ([text, protocol, inPage]) => {
      const uri = 'ui://sample/pay';
      const listed = { uri, name: 'pay', _meta: { ui: { csp: { connectDomains: [`${location.origin}/listed`] } } } };
      const client = await mcpClient({
        'tools/list': () => ({
          tools: [{ name: 'maps.pay', inputSchema: { type: 'object' }, _meta: { ui: { resourceUri: uri } } }],
        }),
        'resources/list': (params) => (params?.cursor ? { resources: [listed] } : { resources: [], nextCursor: '2' }),
        'resources/read': () => ({ contents: [{ uri, text, mimeType: 'text/html;profile=mcp-app' }] }),
        'tools/call': ({ name, arguments: { amount } }) => ({
          content: [{ type: 'text', text: `${name} ${amount}` }],
          structuredContent: { receipt: 'for the view' },
          isError: amount > 100,
        }),
      });
      const apps = await createAppHost(client, { sandboxUrl: '/sandbox' });
      chat(openSession({ protocol, tools: inPage ? apps.tools : {} }), { tools: apps.views });
    },
    [appHtml, protocol, inPage],
  );
  await ask(page);
  const view = page.frameLocator('iframe').frameLocator('iframe').locator('body');
  const heard = async () => (await view.locator('p').allTextContents()).filter((line) => line !== 'connected');
  return { page, view, heard };
}

const AG_UI_CALL = [
  { type: 'RUN_STARTED', threadId: 't', runId: 'r' },
  { type: 'TOOL_CALL_START', toolCallId: 'c', toolCallName: 'maps_pay' },
  { type: 'TOOL_CALL_ARGS', toolCallId: 'c', delta: '{"amount":500}' },
  { type: 'TOOL_CALL_END', toolCallId: 'c' },
];
const AG_UI_END = { type: 'RUN_FINISHED', threadId: 't', runId: 'r' };

for (const amount of [5, 500]) {
  test(`a view gets ${amount} as approved, and the structured content that the model does not`, async (t) => {
    const { page, view, heard } = await openPayments(t, { protocol: 'ag-ui', inPage: true });
    await play(page, ...AG_UI_CALL, AG_UI_END);
    await view.getByText('partial {"amount":500}').first().waitFor();
    await page.waitForFunction(() => session.getSnapshot().run.allowed.includes('approve'));
    await page.evaluate((amount) => void session.approve('c', { input: { amount } }), amount);
    await view.getByText(`result maps.pay ${amount}`).waitFor();
    assert.deepEqual((await heard()).slice(-2), [`input {"amount":${amount}}`, `result maps.pay ${amount} undefined`]);
    const { structuredContent, isError } = await view.evaluate(() => window.result);
    assert.deepEqual([structuredContent, isError], [{ receipt: 'for the view' }, amount > 100]);
    await becomes(() => page.evaluate('requests.length'), 2);
    assert.doesNotMatch(await page.evaluate('JSON.stringify(requests)'), /for the view/);
    assert.equal(await page.evaluate('requests[0].tools[0].name'), 'maps_pay');

    await page.route('**/listed', (route) => route.fulfill({ body: '' }));
    await view.evaluate(async (_, origin) => void (await fetch(`${origin}/listed`, { mode: 'no-cors' })), suite.url);
  });
}

test("a view that has had a backend's arguments starts again when the user edits them", async (t) => {
  const { page, view, heard } = await openPayments(t, { protocol: 'ag-ui', inPage: false });
  await play(page, ...AG_UI_CALL);
  await view.getByText('input {"amount":500}').waitFor();
  const responseSchema = { type: 'object', properties: { approved: {}, editedArgs: {} } };
  const interrupts = [{ id: 'i', reason: 'tool_call', toolCallId: 'c', responseSchema }];
  await play(page, { ...AG_UI_END, outcome: { type: 'interrupt', interrupts } });
  await button(page.locator('.rg-approval'), 'Edit').waitFor();
  assert.equal((await heard()).at(-1), 'input {"amount":500}');
  await page.evaluate(() => void session.approve('c', { input: { amount: 5 } }));
  await view.getByText('input {"amount":5}').waitFor();
  assert.doesNotMatch((await heard()).join(), /500/);
});

test('every tool gets a name of its own that providers take, whatever the order of the list', async () => {
  const names = ['maps.show', 'maps_show', 'maps/show', '3d', 'ünï', `${'x'.repeat(100)}a`, `${'x'.repeat(100)}b`];
  async function offered(list) {
    const { tools } = await createAppHost({
      listTools: async () => ({ tools: list.map((name) => ({ name, description: name, inputSchema: {} })) }),
    });
    return Object.fromEntries(Object.entries(tools).map(([name, { description }]) => [description, name]));
  }
  const given = await offered(names);
  assert.deepEqual([Object.keys(given), given.maps_show], [names, 'maps_show']);
  for (const name of Object.values(given)) assert.match(name, /^[A-Za-z_][\w-]{0,63}$/);
  assert.deepEqual(await offered(names.toReversed()), given);
});

test('the model gets images as images, and no other bytes', async () => {
  const file = (mimeType) => ({ type: 'resource', resource: { uri: 'file:///a', mimeType, blob: 'AAAA' } });
  const content = [file('image/png'), file('application/zip'), { type: 'audio', mimeType: 'audio/wav', data: 'AAAA' }];
  const { tools } = await createAppHost({
    listTools: async () => ({ tools: [{ name: 'get', inputSchema: {} }] }),
    callTool: async () => ({ content }),
  });
  const [image, ...others] = (await tools.get.run({}, {})).content;
  assert.deepEqual(image, { type: 'image', data: 'AAAA', mimeType: 'image/png' });
  assert.deepEqual(
    others.map(({ type, text }) => [type, text.includes('AAAA')]),
    Array(2).fill(['text', false]),
  );
});
