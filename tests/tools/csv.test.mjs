// The Plot Agent's CSV reader, on files as people save them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readCsv } from '../../web/examples/plot/data/csv.ts';
import { datasetOf } from '../../web/examples/plot/data/table.ts';

const table = (text, answers) => readCsv(Buffer.from(text), answers);
const read = (text, answers) => table(text, answers).columns;
const column = (cells, answers, name = 'value') =>
  read(`key,${name}\n${cells.map((cell, index) => `row ${index},"${cell}"`).join('\n')}`, answers)[1];
const CLEAN = 'day,city,sales\n2026-03-13,"Bonn, West",\n2026-03-14,NA,1250.5\n2026-04-02,Köln,-3\n';
const SEMICOLONS = 'day;city;sales\n13.03.2026;Bonn, West;\n14.03.2026;NA;1.250,5\n02.04.2026;Köln;-3\n';

test('the summary has the shape, the types and the first values that are there', () => {
  assert.deepEqual(datasetOf(table(CLEAN)).summary, {
    rows: 3,
    notes: [],
    columns: [
      {
        name: 'day',
        type: 'date',
        missing: 0,
        distinct: 3,
        first: ['2026-03-13', '2026-03-14', '2026-04-02'],
        range: ['2026-03-13', '2026-04-02'],
      },
      { name: 'city', type: 'text', missing: 0, distinct: 3, first: ['Bonn, West', 'NA', 'Köln'] },
      { name: 'sales', type: 'number', missing: 1, distinct: 2, first: [1250.5, -3] },
    ],
  });
});

for (const [form, text] of Object.entries({
  'semicolons and decimal commas': SEMICOLONS,
  'a BOM': `\ufeff${CLEAN}`,
  CRLF: CLEAN.replaceAll('\n', '\r\n'),
  'empty rows': `\n${CLEAN.replaceAll('\n', '\n,,\n\n')}`,
  'a title': `Sales, spring\n\n${CLEAN}`,
  'a padded title': `Sales,,\n,,\n${CLEAN}`,
  'all of those': `\ufeffSales, spring;;\n;;\n${SEMICOLONS};;\n`.replaceAll('\n', '\r\n'),
  tabs: SEMICOLONS.replaceAll(';', '\t'),
  'American dates and thousands': CLEAN.replace(/2026-0(.)-(..)/g, '$1/$2/2026').replace('1250.5', '"1,250.50"'),
  'month names and a trailing minus': CLEAN.replace(/2026-03-(..)/g, '$1 Mar 2026').replace(
    '2026-04-02,Köln,-3',
    '"April 2, 2026",Köln,3-',
  ),
  'Windows-1252': Buffer.from(CLEAN, 'latin1'),
  'UTF-16': Buffer.from(`\ufeff${CLEAN}`, 'utf16le'),
  'years of two digits': CLEAN.replace(/2026-0(.)-0?(\d+)/g, '$1/$2/26'),
  'a note below': `${CLEAN}Source: sample data`,
  'a total': `${CLEAN}Total,,1247.5`,
  'an empty first column': CLEAN.replace(/^(?=.)/gm, ','),
})) {
  test(`a file with ${form} reads as the clean one`, () => assert.deepEqual(read(text), read(CLEAN)));
}

test('identifiers stay text, and no column is lost to its name', () => {
  assert.deepEqual(
    read('zip,zip,,card\n01067,1,2,12345678901234567\n').map(({ name, values }) => [name, ...values]),
    [
      ['zip', '01067'],
      ['zip (2)', 1],
      ['Column 3', 2],
      ['card', '12345678901234567'],
    ],
  );
});

test('numbers lose their units, and what is missing is no zero', () => {
  for (const [cells, values, unit] of [
    [['₹1,200', '₹1,20,000', 'N/A', ''], [1200, 120_000, null, null], '₹'],
    [['Rs. 1,200', '(Rs. 5)', '-'], [1200, -5, null], 'Rs.'],
    [['-$5', '$-6', '$(7.50)', '$ -'], [-5, -6, -7.5, null], '$'],
    [['1.250,5 €', '3 €'], [1250.5, 3], '€'],
    [['12.5%', '#DIV/0!'], [12.5, null], '%'],
    [['12 kg', '3 kg'], [12, 3], 'kg'],
  ]) {
    assert.deepEqual(column(cells), { name: 'value', type: 'number', values, unit });
  }
  assert.match(table('item,price\nTea,$5\nJam,€5').notes[0], /price is read as text, because it mixes \$ and €/);
});

test('dates keep the day and the time that the file shows', () => {
  for (const [written, iso] of Object.entries({
    '1/15/26': '2026-01-15',
    '15-Jan-26': '2026-01-15',
    'Thursday, January 15th, 2026': '2026-01-15',
    'Sept 2026': '2026-09-01',
    '2026-03': '2026-03-01',
    '03/2026': '2026-03-01',
    '1/15/2026 9:00 PM': '2026-01-15T21:00',
    '2026-01-15T09:00:00-05:00': '2026-01-15T09:00:00',
  })) {
    assert.deepEqual(column([written]).values, [iso], written);
  }
  assert.deepEqual(column([46037, 20260116], {}, 'Order date').values, ['2026-01-15', '2026-01-16']);
  for (const text of ['2026-02-31', '1.2.10', '2010-11', 'Jan-26']) assert.equal(column([text]).type, 'text', text);
  assert.deepEqual([column([1990, 2020], {}, 'Year').type, column([1990, 2020]).type], ['year', 'number']);
});

test('what could be read in two ways is asked, and each answer is followed', () => {
  const cyrillic = Buffer.from([...Buffer.from('city\n'), 0xcc, 0xee, 0xf1, 0xea, 0xe2, 0xe0]);
  for (const [file, readings] of [
    [
      'day\n1/1/2026\n2/1/2026',
      { '1 February 2026': ['2026-01-01', '2026-02-01'], '2 January 2026': ['2026-01-01', '2026-01-02'] },
    ],
    [
      'city;n\nBonn;1.234',
      { '1.234 (the decimal mark is a point)': [1.234], '1234 (the decimal mark is a comma)': [1234] },
    ],
    [
      'city,n\nBonn,12\nGraz,<5',
      { 'Count such cells as missing': [12, null], 'Read such columns as text': ['12', '<5'] },
    ],
    ['Bonn,12.5\nKöln,14', { 'It is data': [12.5, 14], 'It names the columns': [14] }],
    ['city,rain\n,mm\nBonn,1\nGraz,2', { 'It names the columns': [1, 2] }],
    ['firm,n\nTotal,9\nShell,1', { 'Leave them out': [1], 'Keep them as data': [9, 1] }],
    [cyrillic, { Москва: ['Москва'] }],
  ]) {
    let question;
    assert.throws(
      () => read(file),
      (error) => {
        question = error.question;
        return question !== undefined;
      },
    );
    for (const [label, values] of Object.entries(readings)) {
      const { value } = question.choices.find((choice) => choice.label === label);
      assert.deepEqual(read(file, { [question.id]: value }).at(-1).values, values, label);
    }
  }
});

test('what is left out is noted', () => {
  assert.deepEqual(
    table('city,n\nBonn,12\nGraz,<5\nTotal,15\nSource: sample data', { 'odd number': 'missing' }).notes,
    [
      'Lines outside the table are left out, such as “Source: sample data”.',
      'The row “Total” is left out.',
      'In n, “<5” counts as missing.',
    ],
  );
});

test('what cannot be read names its cause', () => {
  for (const [file, cause] of [
    ['', /is empty/],
    ['a,b\n', /no rows/],
    [Buffer.from('PK\x03\x04\x14\0\x06\0\x08\0\0\0!\0[Content_Types].xml'), /not a CSV file/],
    ['a,b\n"1,2\n3,4', /Row 2 has a quote/],
    ['a,b\n1,2\n1,2\n3,4,5', /Row 4 has 3 cells/],
  ]) {
    assert.throws(() => read(file), cause);
  }
});
