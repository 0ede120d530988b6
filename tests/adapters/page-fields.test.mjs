// The `body` option adds to a request without rewriting what the core wrote.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createSession } from 'runglass';

const INPUT = '{"id":1234567890123456789,"rate":0.10000000000000000001,"note":"a \\"}],: \\\\"}';
const STREAM = [
  '{"type":"start"}',
  `{"type":"tool-input-available","toolCallId":"c","toolName":"refund","input":${INPUT}}`,
  '{"type":"tool-approval-request","toolCallId":"c","approvalId":"a"}',
  '{"type":"finish"}',
];

test('an approved call is posted digit for digit beside the fields of the page', async (t) => {
  const posted = [];
  const session = createSession({
    url: '/chat',
    body: { model: 'small', id: 'mine', trigger: undefined },
    async fetch(_url, { body }) {
      posted.push(body);
      return new Response(STREAM.map((event) => `data: ${event}\n\n`).join(''));
    },
  });
  t.after(session.dispose);
  await session.send('Refund it');
  await session.approve('c');
  assert.ok(posted[1].includes(INPUT), posted[1]);
  const { model, id, trigger, messages } = JSON.parse(posted[1]);
  assert.deepEqual([model, id, trigger, messages.length], ['small', 'mine', undefined, 2]);
  assert.equal(posted[1].match(/"id":"mine"/g).length, 1);
});
