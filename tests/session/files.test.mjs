import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sendable } from '../../web/session/files.ts';

const types = ['image/png', 'application/pdf', 'audio/*'];
const file = (type, ...bytes) => new File([new Uint8Array(bytes)], 'a', { type });

test('a text in another encoding becomes UTF-8', async () => {
  for (const bytes of [
    [0x63, 0xe0],
    [0xff, 0xfe, 0x63, 0, 0xe0, 0],
    [0xfe, 0xff, 0, 0x63, 0, 0xe0],
    [0x63, 0xc3, 0xa0],
  ])
    assert.equal(await (await sendable(file('application/vnd.ms-excel', ...bytes), types)).text(), 'cà');
});

test('a file of a listed type, and a drawing, stay as they are', async () => {
  for (const each of [file('image/png', 0x89), file('audio/ogg', 0x4f, 0), file('image/svg+xml', 0x3c)])
    assert.equal(await sendable(each, types), each);
});

test('any other file is refused, unless the protocol takes all', async () => {
  for (const each of [
    file('application/zip', 0x50, 0x4b, 3, 4, 0),
    file('image/heic', 0x41),
    file('', 0xd0, 0xcf, 0x11),
  ]) {
    assert.equal(await sendable(each, types), undefined);
    assert.equal(await sendable(each), each);
  }
});
