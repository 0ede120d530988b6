// The project's own checks must be able to fail.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mergeReports, totalsByFolder } from '../../tools/checks/coverage.ts';
import { layerFaults } from '../../tools/checks/layers.ts';

/** Takes the headers that each file includes. */
const faults = (files) =>
  layerFaults(
    new Map(
      Object.entries(files).map(([file, headers]) => [file, headers.map((name) => `#include "${name}"`).join('\n')]),
    ),
  );

test('a folder may include what it stands on, at any distance, and nothing else', () => {
  const files = { 'base/a.hpp': ['nlohmann/json.hpp'], 'view/v.hpp': ['base/a.hpp'], 'inspect/i.cpp': ['view/v.hpp'] };
  assert.deepEqual(faults(files), []);
  assert.deepEqual(faults({ ...files, 'store/s.cpp': ['base/a.hpp', 'view/v.hpp'], 'base/b.cpp': ['../view/v.hpp'] }), [
    'core/store/s.cpp:2: store may not include view/v.hpp',
    'core/base/b.cpp:1: base may not include view/v.hpp',
  ]);
  assert.match(faults({ 'extra/x.cpp': [] })[0], /core\/extra has no layer/);
  assert.match(faults({ 'wire/w.cpp': ['nlohmann/json.hpp'] })[0], /only base/);
  assert.match(faults({ 'base/a.cpp': ['nlohmann/detail/input/lexer.hpp'] })[0], /no public header/);
});

test('modules of thread may not include each other, even through their .cpp files', () => {
  const headers = { 'thread/a.hpp': [], 'thread/b.hpp': [], 'thread/c.hpp': [], 'thread/d.hpp': ['thread/a.hpp'] };
  const chain = { ...headers, 'thread/a.cpp': ['thread/a.hpp', 'thread/b.hpp'], 'thread/b.cpp': ['thread/c.hpp'] };
  assert.deepEqual(faults(chain), []);
  assert.deepEqual(
    faults({ ...chain, 'thread/c.cpp': ['a.hpp'] }).map((fault) => fault.split('\n')[0]),
    ['These modules include each other: thread/a, thread/b, thread/c'],
  );
});

test("a header's line counts once, and as reached if any object ran it", () => {
  const file = (name, ...counts) => ({
    file: name,
    lines: counts.map((count, at) => ({ line_number: at + 1, count })),
  });
  const reports = [
    { files: [file('/p/core/base/a.hpp', 3, 0, 0), file('/p/core/wire/x/w.cpp', 0), file('/p/tests/core/t.cpp', 1)] },
    { files: [file('/p/core/base/a.hpp', 0, 1, 0)] },
  ];
  assert.deepEqual(totalsByFolder(mergeReports(reports, '/p/core')), [
    { folder: 'base', reached: 2, total: 3 },
    { folder: 'wire', reached: 0, total: 1 },
  ]);
});
