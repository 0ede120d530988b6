// In the package's wasm, and nowhere else, fractions are read by JavaScript. See wasm/numbers.cpp.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createReducer } from 'runglass';
import { bytesOf } from '../support/wire.mjs';

test('the core computes with a fraction however it is spelled', () => {
  for (const spelling of ['0.25', '2.5e-1', '25E-2', '0.025e+1', `0.25${'0'.repeat(400)}1`]) {
    const reducer = createReducer({ protocol: 'native' });
    reducer.dispatch({ type: 'send', text: 'Hello' });
    reducer.feed(bytesOf(`data: {"type":"token","text":"Hi"}\n\ndata: {"type":"cost","usd":${spelling},"e":1}\n\n`));
    assert.equal(reducer.getSnapshot().messages.at(-1).usage.usd, 0.25, spelling);
    reducer.dispose();
  }
});
