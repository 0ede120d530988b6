/** @jest-environment jsdom */
const { createReducer, renderMarkdown } = require('runglass');
const { mountThread } = require('runglass/dom');
const { Chat } = require('runglass/react');

test('draws a stream with no polyfill', () => {
  const reducer = createReducer({ protocol: 'native' });
  reducer.feed(Buffer.from('{"type":"token","text":"**Grüße** aus einem langen Satz"}\n{"type":"done"}\n'));
  mountThread(document.body, reducer);
  expect(document.querySelector('strong').textContent).toBe('Grüße');
  expect(renderMarkdown('*a*')).toContain('<em>a</em>');
  expect(Chat).toBeDefined();
});
