import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { partsOf, textOf } from '../support/snapshot.mjs';
import { oracles } from './support/oracles.mjs';
import { converse, framed, replay } from './support/sessions.mjs';

const folder = '../shared/data/recorded';
const skip = !existsSync(folder) && `${folder} is absent`;

// The official client throws on these, or reads them wrongly.
const readPlainly =
  /^(anthropic-fallback-tool-call|mistral-|github-copilot|openai-apply-patch|openai-error|duplicate-message|spliced-message)/;
// These break the order, or begin with a result whose call came in an earlier response.
const irregular =
  /^(duplicate-message|spliced-message|openai-error|anthropic-tool-search|anthropic-programmatic)|turn2/;

function eventsIn(path) {
  const text = readFileSync(path, 'utf8').replace(/^\uFEFF/, '');
  if (path.endsWith('.json')) return JSON.parse(text);
  const lines = text.split('\n').map((line) => line.replace(/^data: /, ''));
  return lines.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line));
}

/** Some files hold several responses. */
function responsesIn(events) {
  const responses = [];
  events.forEach((event, index) => {
    const before = events[index - 1];
    const ended = /^(message_stop|response\.completed)$/.test(before?.type);
    if (!before || ended || (before.choices?.[0]?.finish_reason && before.id !== event.id)) responses.push([]);
    responses.at(-1).push(event);
  });
  return responses;
}

function assertHolds(snapshot, expected) {
  assert.equal(textOf(snapshot), expected.text);
  assert.equal(textOf(snapshot, 'reasoning'), expected.reasoning);
  // A result whose call was in an earlier response, and a question with no call, get cards of their own.
  const calls = partsOf(snapshot, 'tool').filter(({ name }) => !['unknown_tool', 'question'].includes(name));
  assert.deepEqual(
    calls.map(({ id, name, input }, index) => [id, name, expected.calls[index]?.[2] && input]),
    expected.calls,
  );
  const citations = partsOf(snapshot, 'text').flatMap((part) => part.citations ?? []);
  const nameOf = ({ url, title }) => url ?? title;
  assert.deepEqual(citations.map(nameOf), expected.citations);
  assert.deepEqual(partsOf(snapshot, 'source').map(nameOf), [...new Set(expected.sources ?? expected.citations)]);
  if ('usage' in expected) assert.deepEqual(snapshot.messages.at(-1)?.usage, expected.usage ?? undefined);
}

for (const [protocol, oracle] of Object.entries(oracles)) {
  test(`the recorded ${protocol} streams`, { skip }, async (t) => {
    for (const file of readdirSync(`${folder}/${protocol}`).filter((name) => !name.includes('.request.'))) {
      await t.test(file, async () => {
        for (const events of responsesIn(eventsIn(`${folder}/${protocol}/${file}`))) {
          const body = framed(protocol, protocol === 'openai-chat' ? [...events, '[DONE]'] : events);
          const expected = await oracle(body, events, readPlainly.test(file));
          // Each of the two messages that it splices was paid for.
          if (file.startsWith('spliced')) expected.usage = { inputTokens: 34, outputTokens: 66 };
          for (const seed of [11, 2027, 31337]) {
            const snapshot = replay(protocol, body, { seed });
            assertHolds(snapshot, expected);
            assert.match(
              snapshot.run.status,
              /^(openai-error|incomplete_partial)/.test(file) ? /error/ : /done|awaiting/,
            );
            if (!irregular.test(file)) assert.deepEqual(snapshot.diagnostics, []);
          }
        }
      });
    }
  });
}

async function nextRequest(t, protocol, file, options) {
  const events = responsesIn(eventsIn(`${folder}/${protocol}/${file}`))[0];
  const { session, requests } = converse(t, protocol, [events], options);
  await session.send('First');
  await session.send('Second');
  return { events, body: requests[1].body };
}

const filesOf = (protocol, pattern) => readdirSync(`${folder}/${protocol}`).filter((name) => pattern.test(name));

test('a recorded Anthropic answer goes back as it came, and reads back as history', { skip }, async (t) => {
  for (const file of filesOf('anthropic', /web-|code-execution|thinking|mcp|compaction|advisor/)) {
    const { events, body } = await nextRequest(t, 'anthropic', file);
    const { content } = await oracles.anthropic(framed('anthropic', events), events, false);
    const opaque = (blocks) => JSON.parse(JSON.stringify(blocks.filter(({ type }) => type !== 'text')));
    const cited = (blocks) =>
      blocks.filter(({ citations }) => citations?.length).map(({ text, citations }) => [text.trim(), citations]);
    const sent = body.messages[1].content;
    assert.deepEqual(opaque(sent), opaque(content), file);
    assert.deepEqual(cited(sent), cited(content), file);
    assert.ok(sent.every(({ type, text }) => type !== 'text' || text.trim()));

    const again = converse(t, 'anthropic', [], { messages: body.messages.slice(0, 2) });
    await again.session.send('Second');
    assert.deepEqual(again.requests[0].body.messages, body.messages, file);
  }
});

test('a recorded Responses answer goes back as it came, and reads back as history', { skip }, async (t) => {
  for (const file of filesOf('openai-responses', /^openai-(web|file|code|image|compaction|phase|mcp-tool\.)/)) {
    const { events, body } = await nextRequest(t, 'openai-responses', file);
    const done = events.filter(({ type }) => type === 'response.output_item.done').map(({ item }) => item);
    const items = done.filter(({ content }) => content?.[0]?.text !== '');
    const usable = events.at(-1).response.store === false ? items.filter(({ type }) => type !== 'reasoning') : items;
    assert.deepEqual(body.input.slice(1, -1), usable, file);

    const again = converse(t, 'openai-responses', [], { messages: body.input.slice(0, -1) });
    await again.session.send('Second');
    assert.deepEqual(again.requests[0].body.input, body.input, file);
  }
});

test('a recorded MCP approval is answered once, and its result lands on the same card', { skip }, async (t) => {
  const [asked, ran] = [3, 4].map((n) =>
    eventsIn(`${folder}/openai-responses/openai-mcp-tool-approval.${n}.chunks.txt`),
  );
  const { session, requests } = converse(t, 'openai-responses', [asked, ran]);
  await session.send('Shorten it');
  const [{ id, status }] = partsOf(session.getSnapshot(), 'tool');
  assert.equal(status, 'awaiting_approval');
  await session.approve(id);
  assert.deepEqual(requests[1].body.input.at(-1), {
    type: 'mcp_approval_response',
    approval_request_id: id,
    approve: true,
  });
  assert.deepEqual(
    partsOf(session.getSnapshot(), 'tool').map((call) => call.status),
    ['completed'],
  );
  await session.send('Thanks');
  assert.deepEqual(
    requests[2].body.input.map(({ type }) => type).filter((type) => /^mcp_(?!list)/.test(type)),
    ['mcp_approval_request', 'mcp_approval_response', 'mcp_call'],
  );
});
