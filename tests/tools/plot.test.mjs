// The Plot Agent in Chromium: on its own script, and on an OpenAI-compatible URL whose requests the test reads.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scriptedModel, streamOf } from '../../web/examples/plot/script/model.ts';
import {
  assertAccessible,
  browserSuite,
  button,
  composer,
  runIs,
  say,
  screenshot,
  shows,
} from '../browser/harness.mjs';
import { becomes, until } from '../support/waiting.mjs';

const suite = browserSuite();
const SALES = 'Sample sales\r\n\r\nmonth;shop;units\r\nJan;East;1,5\r\nJan;West;2\r\nFeb;East;3\r\nFeb;West;987654\r\n';

/** The tests share a browser profile, in which the app keeps its work. */
async function openAfresh(t) {
  const page = await suite.open(t, 'about:blank');
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Storage.clearDataForOrigin', { origin: suite.url, storageTypes: 'indexeddb' });
  await page.goto('/plot/');
  await button(page, 'Make a chart').waitFor();
  return page;
}

async function connect(t, model) {
  const page = await openAfresh(t);
  const requests = [];
  await page.route('**/v1/chat/completions', async (route) => {
    const body = route.request().postDataJSON();
    requests.push({ ...body, key: route.request().headers().authorization });
    await route.fulfill({ contentType: 'text/event-stream', body: await model(body).text() });
  });
  await button(page, 'Model Scripted').click();
  await page.getByLabel('Base URL').fill(`${suite.url}/v1/`);
  await page.getByLabel('API key').fill('sample-key');
  await button(page, 'Save').click();
  return { page, requests };
}

const blocksOf = ({ messages }) => messages.flatMap(({ content }) => (Array.isArray(content) ? content : []));
const picturesIn = (request) => blocksOf(request).flatMap(({ image_url }) => image_url?.url ?? []);
const svgOf = async (page) => decodeURIComponent(await page.locator('#download').getAttribute('href'));
const upload = (page, text) =>
  page.locator('#file').setInputFiles({ name: 'sales.csv', mimeType: 'text/csv', buffer: Buffer.from(text) });

const chartOf = (page, kind) => page.getByRole('img', { name: `(${kind} chart)` }).waitFor();

async function answers(page, words) {
  await shows(page.locator('.rg-message').last(), words);
  await runIs(page, 'done');
}

/** A picture's size, the colour of its corner, and how many colours it has. */
const lookAt = (page, url) =>
  page.evaluate(async (src) => {
    const image = Object.assign(new Image(), { src });
    await image.decode();
    const { width, height } = image;
    const canvas = new OffscreenCanvas(width, height).getContext('2d');
    canvas.drawImage(image, 0, 0);
    const { data } = canvas.getImageData(0, 0, width, height);
    return { width, height, corner: [...data.slice(0, 3)], colors: new Set(new Uint32Array(data.buffer)).size };
  }, url);

test('the chart follows branches, undo and a reload, and fits a phone', async (t) => {
  const page = await openAfresh(t);
  await screenshot(page, 'plot-empty');
  await button(page, 'Make a chart').click();
  await button(page, 'Use mock data').waitFor();
  await button(page, 'Try mock data').click();
  await answers(page, 'This is a line chart of “Revenue by month and region”');
  assert.equal(await page.locator('.rg-message').count(), 2);
  await page.getByText('36 rows × 3 columns').waitFor();
  await screenshot(page, 'plot-mock');
  await assertAccessible(page);

  await button(page, 'Make it a bar chart').click();
  await answers(page, 'This is a bar chart');
  await button(page, 'Edit message').last().click();
  await page.locator('.rg-message textarea').fill('Make it a pie chart');
  await button(page.locator('.rg-message'), 'Send').click();
  await answers(page, 'This is a pie chart');
  await button(page, 'Previous version').click();
  await chartOf(page, 'bar');

  // Only the step that drew the chart that shows can be undone, and the next change starts from the chart before it.
  await say(page, 'Make it a bar chart');
  await answers(page, 'nothing changed');
  await button(page.locator('[data-tool=update_chart]'), 'Undo').click();
  await chartOf(page, 'line');
  await say(page, 'Remove West');
  await answers(page, 'I removed West.');
  await page.setViewportSize({ width: 390, height: 780 });
  await page.reload();
  await chartOf(page, 'line');
  assert.doesNotMatch(await svgOf(page), /West/);
  const isFullSize = (image) => image.width === image.naturalWidth && image.width > 340;
  assert.ok(await page.locator('#figure > img').evaluate(isFullSize));
  await screenshot(page, 'plot-phone');
  await page.locator('.rg-context-chips summary', { hasText: 'Plot' }).click();
  await page.locator('.rg-context-preview img').waitFor();
  assert.equal(await page.evaluate('document.documentElement.scrollHeight'), 780);

  await button(page.locator('[data-tool=mock_data]'), 'Undo').click();
  await page.getByText('Your chart will be here').waitFor();
  await button(page, 'Start over').click();
  await button(page, 'Delete and start over').click();
  await button(page, 'Make a chart').waitFor();
});

test('starting over before the first message drops the request that an upload left in the message box', async (t) => {
  const page = await openAfresh(t);
  await upload(page, SALES);
  await becomes(() => composer(page).inputValue(), 'Plot this data');
  await button(page, 'Start over').click();
  await button(page, 'Delete and start over').click();
  await becomes(() => composer(page).inputValue(), '');
  await button(page, 'Make a chart').waitFor();
});

test('an upload is plotted, loses its legend by selection, and is restyled', async (t) => {
  const { page, requests } = await connect(t, scriptedModel);
  await say(page, 'Plot units by month and shop');
  await button(page, 'Upload a CSV').waitFor();
  await upload(page, 'day,n\n01/02/2026,1');
  await button(page, '1 February 2026').waitFor();
  await upload(page, `${SALES}Mar;East;<1\r\n`);
  await button(page, 'Count such cells as missing').click();
  await answers(page, 'This is a bar chart');
  await chartOf(page, 'bar');
  const summary = {
    id: JSON.parse(requests[1].messages.at(-1).content).id,
    name: 'sales.csv',
    rows: 5,
    columns: [
      { name: 'month', type: 'text', missing: 0, distinct: 3, first: ['Jan', 'Jan', 'Feb'] },
      { name: 'shop', type: 'text', missing: 0, distinct: 2, first: ['East', 'West', 'East'] },
      { name: 'units', type: 'number', missing: 1, distinct: 4, first: [1.5, 2, 3] },
    ],
    notes: ['In units, “<1” counts as missing.'],
  };
  assert.deepEqual(JSON.parse(requests[1].messages.at(-1).content), summary);
  assert.deepEqual([requests[0].key, requests[0].tools.length], ['Bearer sample-key', 4]);
  assert.match(await svgOf(page), /role-legend/);

  const { x, y, width, height } = await page.locator('#figure').boundingBox();
  await page.mouse.move(x + width * 0.86, y + height * 0.08);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.99, y + height * 0.3);
  await page.mouse.up();
  await button(page, 'Leave out Selected region').waitFor();
  await screenshot(page, 'plot-selection');
  await say(page, 'Remove this');
  await answers(page, 'I removed the legend.');
  await until(async () => !(await svgOf(page)).includes('role-legend'));
  assert.ok(blocksOf(requests[3]).some(({ text }) => text?.includes(summary.id)));
  assert.equal(picturesIn(requests[3]).length, 1);
  const region = await lookAt(page, picturesIn(requests[3])[0]);
  assert.ok(Math.abs(region.width / region.height - (width * 0.13) / (height * 0.22)) < 0.05 && region.colors > 10);

  await button(page, 'Style guide').click();
  await button(page, 'Newsprint').click();
  await page.getByLabel('Series 1', { exact: true }).fill('#123456');
  await screenshot(page, 'plot-style');
  await button(page, 'Apply').click();
  await answers(page, 'now follows the style guide');
  await until(async () => /#fff1e5.*#123456/s.test(await svgOf(page)));
  assert.doesNotMatch(await svgOf(page), /role-legend/);
  await say(page, 'Thanks');
  await answers(page, 'You are welcome.');
  const pictures = [requests[5], requests[7]].map((request) => picturesIn(request).at(-1));
  const [before, after] = await Promise.all(pictures.map((url) => lookAt(page, url)));
  assert.deepEqual(
    [before.corner, after.corner],
    [
      [255, 255, 255],
      [255, 241, 229],
    ],
  );
  assert.ok(after.width > 500 && after.colors > 10);
  assert.doesNotMatch(JSON.stringify(requests), /987654/);
});

test('Retry draws the chart that a reload cut off', async (t) => {
  const page = await openAfresh(t);
  await upload(page, SALES);
  await page.getByText('4 rows × 3 columns').waitFor();
  // The worker never starts, so the step is still running at the reload.
  await page.route('**/main.worker.js', () => {});
  const asked = page.waitForRequest('**/main.worker.js');
  await say(page, 'Plot this data');
  await asked;
  await page.reload();
  await page.unroute('**/main.worker.js');
  await button(page, 'Mark as failed').click();
  await button(page, 'Retry').click();
  await chartOf(page, 'bar');
});

test("a model's code can be stopped, and reaches nothing", async (t) => {
  let next;
  let seen = 0;
  const { page, requests } = await connect(t, ({ messages }) =>
    streamOf(messages.at(-1).role === 'tool' ? { text: 'Seen.' } : { call: next }, `call_${messages.length}`),
  );
  const generating = (body) => ['mock_data', { name: 'Sample', code: `function generate() { ${body} }` }];
  const charting = (spec) => [
    'update_chart',
    { description: 'Sample', code: `const chart = () => (${JSON.stringify(spec)})` },
  ];
  async function resultOf(call) {
    next = call;
    await say(page, 'Go');
    await becomes(() => page.locator('.rg-thread').getByText('Seen.').count(), ++seen);
    await runIs(page, 'done');
    return requests.at(-1).messages.at(-1).content;
  }

  next = generating('for (;;);');
  const running = page.waitForResponse(/\.wasm$/);
  await say(page, 'Go');
  await running;
  await button(page, 'Stop').click();
  await page.locator('[data-tool=mock_data][data-status=cancelled]').waitFor();
  await until(() => page.workers().length === 0);

  const url = `${suite.url}/private`;
  const attempts = ['document.title', 'self.location', 'postMessage(1)', 'require("http")', `fetch("${url}")`];
  attempts.push('new XMLHttpRequest()', `new WebSocket("${url}")`, `importScripts("${url}")`, 'std.getenv("HOME")');
  attempts.push(`Object.constructor("return fetch")()("${url}")`);
  const tries = attempts.map((code) => `(() => { try { ${code}; return 'reached' } catch (e) { return e.name } })()`);
  const found = await resultOf(generating(`import("${url}"); return [{ ...[${tries}] }];`));
  assert.deepEqual(
    JSON.parse(found).columns.map(({ first }) => first[0]),
    attempts.map(() => 'ReferenceError'),
  );
  const stopped = requests.at(-1).messages.find(({ role }) => role === 'tool');
  assert.match(stopped.content, /stopped before it had any effect.*The code had started/);
  assert.match(await resultOf(generating('for (const all = []; ; ) all.push(new ArrayBuffer(1e8));')), /768 MB/);
  assert.match(await resultOf(charting({ data: { url }, mark: 'point' })), /may not load/);
  const image = { data: { values: [{ url }] }, mark: 'image', encoding: { url: { field: 'url' } } };
  assert.match(await resultOf(charting(image)), /may not load/);
  assert.ok(!suite.requested.includes('/private'));
});

test('the page goes on answering while it reads 50 MB', async (t) => {
  const path = join(suite.feedbackFolder, 'large.csv');
  const row = `2026-03-14,${'sample '.repeat(25)},1250.5\n`;
  const rows = Math.ceil((50 * 2 ** 20) / row.length);
  writeFileSync(path, `day,note,sales\n${row.repeat(rows)}`);
  const page = await openAfresh(t);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  async function cpuSeconds() {
    const { metrics } = await devtools.send('Performance.getMetrics');
    return ['ThreadTime', 'ProcessTime'].map((wanted) => metrics.find(({ name }) => name === wanted).value);
  }
  const before = await cpuSeconds();
  await page.locator('#file').setInputFiles(path);
  await page.getByText(`${rows.toLocaleString('en')} rows × 3 columns`).waitFor({ timeout: 120_000 });
  // Were the page to do the reading, nearly all of the work would be the main thread's.
  const [main, all] = (await cpuSeconds()).map((seconds, index) => seconds - before[index]);
  assert.ok(main < all / 2, `The main thread took ${main} s of ${all} s.`);
});
