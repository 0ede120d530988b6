// What the Plot Agent's script draws, and that it says no more than it did.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { draw } from '../../web/examples/plot/worker/draw.ts';
import { liveInUtc } from '../../web/examples/plot/worker/utc.ts';
import { plotChat } from './plot-chat.mjs';

process.env.TZ = 'America/New_York';
liveInUtc();

const SIZE = { width: 680, height: 440 };
const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const SALES = 'Month,Revenue,Units\nJan,100,1\nFeb,300,2\nMar,200,3\n';
const SHOPS =
  'Day,Shop,Sales\n2026-01-01,East,1\n2026-01-01,West,9\n2026-01-20,East,2\n2026-01-20,West,8\n2026-02-01,East,3\n2026-02-01,West,9\n';

async function plotted(csv, request = 'Plot this data', options = {}) {
  const chat = plotChat(csv, options);
  assert.match(await chat.say(request), /^This is an? /);
  return chat;
}

const heights = ({ points }) => points.map(([, , y]) => y);
const marksOf = ({ shapes }) => shapes.filter(({ values }) => values);

function boxRound(...shapes) {
  const points = shapes.flatMap(({ outlines }) => outlines.flat());
  return [Math.min, Math.max].flatMap((pick) => [0, 1].map((side) => pick(...points.map((point) => point[side]))));
}

test('the columns that are named are the ones that are drawn', async () => {
  for (const [csv, request, expected] of [
    [SALES, 'Plot Revenue by Month', [100, 300, 200]],
    [SALES, 'Could you show me units per month as a line chart, please?', [1, 2, 3]],
    [SALES, 'plot revenue and units by month', [100, 1, 300, 2, 200, 3]],
    [SALES, 'Top 2 months by revenue', [300, 200]],
    [SHOPS, 'Average sales by shop', [2, 26 / 3]],
    ['Shop,Units,Price per unit\nEast,1,2\nEast,1,4', 'Average price per unit by shop', [3]],
    [SALES, 'Put Units on the y axis', [1, 2, 3]],
    [SHOPS, 'Monthly sales', [20, 12]],
    [SHOPS, 'A pie chart of sales by shop', [6, 26]],
    [SHOPS, 'Count by shop', [3, 3]],
  ]) {
    assert.deepEqual(heights(await plotted(csv, request)), expected, request);
  }
});

test('a missing value is a gap, and the chart says so', async () => {
  const chat = await plotted('Day,Sales\n2026-01-01,5\n2026-01-02,\n2026-01-03,N/A\n2026-01-04,7\n2026-01-05,8\n');
  assert.deepEqual(heights(chat), [5, null, null, 7, 8]);
  assert.deepEqual(chat.texts('title-subtitle'), ['2 missing values are left out']);
  assert.deepEqual(
    marksOf(chat)[0].outlines.map(({ length }) => length),
    [1, 2],
  );
  await chat.say('Make it a bar chart');
  assert.deepEqual(
    marksOf(chat).map(({ values }) => values.y),
    [5, 7, 8],
  );
});

test('times, dates and years are shown as the file has them, in New York too', async () => {
  for (const [csv, request, labels] of [
    ['At,N\n2026-03-14 09:00,1\n2026-03-14 10:00,2\n2026-03-14 11:00,1', undefined, ['09:00', '10:00', '11:00']],
    ['At,N\n10/15/26,1\n2/15/26,2\n1/15/27,1', 'Make a bar chart', ['Feb 15, 2026', 'Oct 15, 2026', 'Jan 15, 2027']],
    ['Year,N\n2020,1\n2021,2\n2022,1', undefined, ['2020', '2021', '2022']],
  ]) {
    assert.deepEqual((await plotted(csv, request)).texts('axis-label').slice(0, 3), labels);
  }
  const x = { field: 'at', type: 'ordinal', timeUnit: 'datehours', axis: { format: '%d %H:%M' } };
  const byModel = {
    data: { values: [{ at: '2026-03-14' }, { at: '2026-03-14T09:00' }] },
    mark: 'point',
    encoding: { x },
  };
  assert.match((await draw(byModel, SIZE)).svg, />14 00:00<.*>14 09:00</s);
});

test('two years of days in seven regions get a line and a colour each', async () => {
  const day = (index) => new Date(Date.UTC(2025, 0, 1 + Math.floor(index / 7))).toISOString().slice(0, 10);
  const rows = Array.from({ length: 730 * 7 }, (_, index) => `${day(index)},Region ${'ABCDEFG'[index % 7]},${index}`);
  const chat = await plotted(`Day,Region,Sales\n${rows.join('\n')}`);
  assert.deepEqual([chat.points.length, marksOf(chat).length, chat.warning], [5110, 7, undefined]);
});

test("each of twelve bars has its label, at a phone's width too", async () => {
  const csv = `Month,Sales\n${MONTHS.toSorted()
    .map((month) => `${month},5`)
    .join('\n')}`;
  for (const size of [SIZE, { width: 360, height: 300 }]) {
    const chat = await plotted(csv, undefined, { size });
    assert.deepEqual(chat.texts('axis-label').slice(0, 12), MONTHS);
    assert.match(chat.svg, /rotate\(-(45|90)\)[^>]*>March/);
  }
});

test('a change is made and reported', async () => {
  const chat = await plotted(SALES);
  for (const [request, said, drawn] of [
    ['Make the bars red', /drawn in red/, /fill="#d62828"/],
    ['Make Feb blue', /made Feb blue/, /#d62828.*#1f66e0.*#d62828/s],
    ['Change the title to Red Line Sales 2026', /“Red Line Sales 2026”/, />Red Line Sales 2026</],
    [
      'Sort descending and show the values',
      /largest now comes first.*values/,
      />Feb<.*>Mar<.*>Jan<.*mark-text role-mark/s,
    ],
    ['Make it a pie chart', /a pie chart/, /mark-arc/],
  ]) {
    assert.match(await chat.say(request), said);
    assert.match(chat.svg, drawn);
  }
});

test('columns may be named in either order, or added, and another chart is always described', async () => {
  const chat = await plotted(SALES, 'Plot Month by Units');
  assert.deepEqual(heights(chat), [1, 2, 3]);
  assert.match(await chat.say('Also plot Revenue'), /“Units and Revenue by Month”/);
  assert.deepEqual(heights(chat), [1, 100, 2, 300, 3, 200]);
  assert.match(await chat.say('Revenue by Month, in red'), /The data is now drawn in red/);
  assert.match(await chat.say('Top 2 Months by Units'), /“Units by Month”.*2 largest/);
  assert.match(await chat.say('A scatter chart of Units and Revenue'), /scatter chart of “Revenue by Units”/);
});

test('a file of words alone is counted in whole rows, and a control character leaves the picture readable', async () => {
  const chat = plotChat('Shop,Item\nEast\vEnd,Pen\nWest,Ink\n');
  assert.match(await chat.say('Plot this data'), /so I counted the rows/);
  assert.deepEqual(chat.texts('axis-label'), ['East End', 'West', '0', '1']);
});

test('what is not understood, cannot be done or is so already leaves the chart alone, and is called that', async () => {
  const chat = await plotted(SALES);
  const { svg } = chat;
  for (const [request, said] of [
    ['Make it a radar chart', /did not understand/],
    ['Make it red and use a log scale', /did not understand/],
    ["Don't make it a line chart", /did not understand/],
    ['Plot Profit by Month', /did not understand.*Month, Revenue and Units/s],
    ['Change the x axis to a log scale', /did not understand/],
    ['Change the title to be bigger', /did not understand/],
    ['Is this mock data?', /did not understand/],
    ['Plot Month', /as it was. Month does not hold numbers/],
    ['Revenue by Month and Month', /as it was.*against itself/],
    ['Revenue by Month and Units and Revenue', /as it was.*two columns at most/],
    ['Make it blue and red', /as it was.*would undo another/],
    ['Change the title to "Sales" and plot Units', /as it was.*would undo another/],
    ['What can you do?', /^I follow a script/],
    ['Remove this', /no selection/],
    ['Remove Jan, Feb and Mar', /as it was. Nothing would be left/],
    ['Remove the legend', /nothing changed/],
    ['Make it a bar chart', /nothing changed/],
  ]) {
    assert.match(await chat.say(request), said, request);
    assert.equal(chat.svg, svg, request);
  }
});

test('mock data is used only when it is asked for', async () => {
  const chat = await plotted(SALES);
  for (const back of ['Use my file, not mock data', "Don't use mock data", 'Remove the mock data']) {
    assert.match(await chat.say('Use mock data instead of my file'), /^I made up revenue[^.]*\. This is a line/);
    assert.match(await chat.say(back), /^This is a bar chart .* from sales.csv/);
    assert.deepEqual(heights(chat), [100, 300, 200]);
  }
});

test('a request that names the file leaves the mock data, unless those words are a title', async () => {
  const chat = await plotted(SALES);
  for (const back of ['Use my file', 'Plot my data', 'Make a pie chart of my file', 'Plot my file and make it red']) {
    await chat.say('Use mock data');
    assert.match(await chat.say(back), /^This is a .* from sales.csv/, back);
  }
  await chat.say('Use mock data');
  assert.equal(await chat.say('Change the title to My file'), 'The title is now “My file”.');
});

test('"Remove this" removes what is under the selection', async () => {
  const bars = await plotted(SALES);
  const [left, top, right] = boxRound(...marksOf(bars).slice(0, 2));
  assert.match(await bars.say('Remove this', [left, top, right, SIZE.height]), /the bars for Jan and Feb/);
  assert.deepEqual([heights(bars), bars.texts('axis-label')[0]], [[200], 'Mar']);
  const [x1, y1, x2, y2] = boxRound(bars.shapes.find(({ kind }) => kind === 'x axis'));
  assert.match(await bars.say('Remove this', [x1, y1 - 5, x2, y2]), /the x axis/);
  await bars.say('Plot units by month');
  assert.deepEqual(heights(bars), [1, 2, 3]);

  for (const [request, left] of [
    ['Make a line chart', [1, 2, 3]],
    ['Make an area chart', [1, 2, 3]],
    ['Make a bar chart', [1, 2, 8, 3, 9]],
    ['Make a scatter chart', [1, 2, 8, 3, 9]],
    ['Make a pie chart', [6]],
  ]) {
    const chat = await plotted(SHOPS, request);
    const west = marksOf(chat).find(({ values }) => values.series === 'West');
    // Half way between a line's first two points, or in the middle of any other mark.
    const box = boxRound(west.kind === 'line' ? { outlines: [west.outlines[0].slice(0, 2)] } : west);
    const [x, y] = [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2 + (west.kind === 'slice' ? 20 : 0)];
    assert.match(await chat.say('Remove this', [x - 4, y - 4, x + 4, y + 4]), /^I removed the /, request);
    assert.deepEqual(heights(chat), left, request);
  }
});

test("a model's chart that would be empty is refused, and shared colours are reported", async () => {
  const data = { values: Array.from({ length: 12 }, (_, index) => ({ shop: `Shop ${index}`, sales: index })) };
  const x = { field: 'shop', type: 'nominal' };
  const y = { field: 'sales', type: 'quantitative' };
  const drawn = (encoding, more) => draw(structuredClone({ data, mark: 'bar', encoding, ...more }), SIZE);
  await assert.rejects(
    drawn({ x, y: { ...y, field: 'Sales' } }),
    /no row has a value for "Sales". The fields are: shop, sales/,
  );
  await assert.rejects(drawn({ x, y: { field: 'Sales', aggregate: 'sum' } }), /"Sales"/);
  await assert.rejects(drawn({ x: { ...x, field: 'Shop' }, y }), /"Shop"/);
  await assert.rejects(drawn({ x, y: { ...y, field: 'shop' } }), /not shown/);
  await assert.rejects(drawn({ x, y }, { transform: [{ filter: 'datum.sales > 99' }] }), /empty/);
  await drawn({ x, y: { ...y, field: 'twice' } }, { transform: [{ calculate: '2 * datum.sales', as: 'twice' }] });
  assert.match((await drawn({ x, y, color: x })).warning, /12 series share 10 colours/);
});
