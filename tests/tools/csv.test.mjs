// The Plot Agent's CSV reader, on files as people save them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readCsv } from '../../web/examples/plot/data/csv.ts';
import { datasetOf } from '../../web/examples/plot/data/table.ts';

const read = (text) => readCsv(Buffer.from(text));
const CLEAN = 'day,city,sales\n2026-03-13,"Bonn, West",\n2026-03-14,NA,1250.5\n2026-04-02,Köln,-3\n';
const SEMICOLONS = 'day;city;sales\n13.03.2026;Bonn, West;\n14.03.2026;NA;1.250,5\n02.04.2026;Köln;-3\n';

test('the summary has the shape, the types and the first values that are there', () => {
  assert.deepEqual(datasetOf(read(CLEAN)).summary, {
    rows: 3,
    columns: [
      { name: 'day', type: 'date', missing: 0, first: ['2026-03-13', '2026-03-14', '2026-04-02'] },
      { name: 'city', type: 'text', missing: 0, first: ['Bonn, West', 'NA', 'Köln'] },
      { name: 'sales', type: 'number', missing: 1, first: [1250.5, -3] },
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
  'American dates and money': CLEAN.replace(/2026-0(.)-(..)/g, '$1/$2/2026').replace('1250.5', '"$1,250.50"'),
  'month names and a trailing minus': CLEAN.replace(/2026-03-(..)/g, '$1 Mar 2026').replace(
    '2026-04-02,Köln,-3',
    '"April 2, 2026",Köln,3-',
  ),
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

test('what cannot be read, or could be read in two ways, names its cause', () => {
  for (const [file, cause] of [
    ['', /no rows/],
    [Buffer.from(CLEAN, 'latin1'), /not UTF-8/],
    [Buffer.from('a,b\n1,2', 'utf16le'), /not UTF-8/],
    ['a,b\n"1,2\n3,4', /Row 2 has a quote/],
    ['a,b\n1,2\n1,2\n3,4,5', /Row 4 has 3 cells/],
    ['Bonn,12.5\nKöln,14', /Row 1 should name the columns/],
    [`${CLEAN}Source: sample data`, /Row 5 .*not a row of the table/],
    [`${CLEAN}Total,,1247.5`, /Row 5 is a total/],
    ['city,rain\n,mm\nBonn,1\nGraz,2', /Row 2 has words/],
    ['day,n\n01/02/2026,1', /"day", 01\/02\/2026 could have the day or the month first/],
    ['city;n\nBonn;1.234', /"n", 1.234 could have decimals or thousands/],
  ]) {
    assert.throws(() => read(file), cause);
  }
});
