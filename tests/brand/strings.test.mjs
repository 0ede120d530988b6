// Holds each pack to the table: the same names, and no sentence left in English.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as tables from 'runglass/strings';

const { en, ...packs } = tables;

const flat = (table, prefix = '') =>
  Object.entries(table).flatMap(([name, value]) =>
    typeof value === 'object' ? flat(value, `${name}.`) : [[prefix + name, value]],
  );
const names = (table) => flat(table).map(([name]) => name);

for (const [locale, pack] of Object.entries(packs)) {
  test(`${locale} has the whole table`, () => {
    assert.deepEqual(names(pack).sort(), names(en).sort());
    const english = new Map(flat(en));
    // Single words such as "Plan" are the same in some languages.
    assert.deepEqual(
      flat(pack).filter(([name, text]) => text === english.get(name) && / /.test(text)),
      [],
    );
    assert.match(pack.stopWentThrough(['Alpha', 'Beta']), /Alpha.+Beta/);
    assert.match(pack.storageProblem({ code: 'refused', message: 'Beta' }, 'Alpha'), /^Alpha.{8,}Beta$/);
    const overtaken = pack.storageProblem({ code: 'refused', message: "Nothing was done on 'approve': not now." });
    assert.doesNotMatch(overtaken, /approve/);
    assert.match(pack.nthCall('Alpha', 1, 2), /^Alpha.+\p{Nd}.+\p{Nd}/u);
    assert.match(pack.seconds(75), /\p{Nd}.+\p{Nd}{2}/u);
  });
}
