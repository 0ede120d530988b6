// The guard's two routes, and every other in docs/openapi.json. Each exchange here is checked against that file.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { z } from 'zod';
import { gateway, upstream } from '../gateway/support.mjs';
import { approving, listen, prompt, reading } from '../server/support/http.mjs';
import { becomes } from '../support/waiting.mjs';

const spec = JSON.parse(readFileSync(new URL('../../docs/openapi.json', import.meta.url)), (key, value) =>
  key === '$ref' ? value.replace('#/components/schemas/', '#/$defs/') : value,
);
const fits = (content, value) =>
  z.fromJSONSchema({ ...content['application/json'].schema, $defs: spec.components.schemas }).safeParse(value);
const operations = Object.entries(spec.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
);
const unseen = new Set(
  operations.flatMap(({ operationId, responses }) =>
    Object.keys(responses).flatMap((status) => (status === 'default' ? [] : `${operationId} ${status}`)),
  ),
);

/** Gives the status with the JSON, or a reader of the stream. */
async function ask(server, id, body, headers) {
  const { path, method, requestBody, responses } = operations.find(({ operationId }) => operationId === id);
  const response = await (method === 'post'
    ? server.post(path, body, headers)
    : fetch(`${server.origin}${path}?${new URLSearchParams(body)}`, { headers: { ...server.headers, ...headers } }));
  const described = responses[response.status] ?? assert.fail(`${id} has no ${response.status}`);
  const { content } = described.$ref ? spec.components.responses[described.$ref.split('/').at(-1)] : described;
  unseen.delete(`${id} ${response.status}`);
  assert.equal(response.headers.get('content-type') ?? undefined, Object.keys(content ?? {})[0]);
  if (response.ok && requestBody) assert.ifError(fits(requestBody.content, body).error);
  if (!content?.['application/json']) return { code: response.status, ...(content && reading(response)) };
  const answer = await response.json();
  assert.ifError(fits(content, answer).error);
  return { code: response.status, ...answer };
}

test('the guard, and the contract', async (t) => {
  const agent = await upstream(t);
  const app = await listen(t, (_, response) => response.end('{"id":"stranger"}'));
  const server = await gateway(t, agent.url, 'ai-sdk', ['--drain', '600']);
  const call = { toolCallId: 'c', name: 'pay', input: { cents: 5 } };

  /** Starts a run that announces one call. */
  async function begin(id, { at = server, guarded = 'pay', runId = 'r', messages = [prompt('Pay')] } = {}) {
    const index = agent.requests.length;
    const asked = ask(at, 'run', { id, runId, messages, trigger: 'submit-message' });
    const request = await agent.request(index);
    if (guarded) request.response.setHeader('runglass-guarded', guarded);
    await request.send(
      { type: 'start', messageMetadata: { traceId: `trace-${id}` } },
      { type: 'tool-input-available', toolCallId: 'c', toolName: 'pay', input: call.input },
    );
    const stream = await asked;
    await stream.read(({ toolCallId }) => toolCallId);
    const bearer = { authorization: `Bearer ${request.headers['runglass-guard-token']}` };
    return {
      ...{ ...request, stream, bearer },
      claim: (body = call) => ask(at, 'claim', body, bearer),
      report: (body, to = at) => ask(to, 'report', body, bearer),
      cancel: () => ask(at, 'cancel', { threadId: id, runId }),
      status: async (to = at) => (await ask(to, 'lookup', { threadId: id, runId, toolCallId: 'c' })).status,
    };
  }

  await t.test('of many claims one gets a go, and later ones get its result', async () => {
    const run = await begin('once');
    for (const { name } of spec.webhooks.upstream.post.parameters) assert.ok(run.headers[name.toLowerCase()], name);
    assert.equal(run.headers['runglass-guard-url'], `${server.origin}/api/chat/guard`);
    const grants = await Promise.all([1, 2, 3, 4].map(() => run.claim()));
    assert.deepEqual(grants.map(({ status }) => status).sort(), ['go', 'running', 'running', 'running']);
    const { ticket } = grants.find(({ status }) => status === 'go');
    assert.equal((await run.report({ ticket, status: 'completed', output: 'paid' })).status, 'completed');
    assert.equal((await run.report({ ticket, status: 'failed' })).status, 'completed');
    await run.send({ type: 'tool-output-available', toolCallId: 'c', output: 'paid' }, { type: 'finish' });
    const earlier = { code: 200, status: 'completed', output: 'paid' };
    assert.deepEqual(await run.claim(), earlier);
    run.response.end();
    await run.stream.read();
    assert.deepEqual(await run.claim(), earlier);
    assert.equal((await run.claim({ ...call, toolCallId: 'late' })).status, 'cancelled');

    const retry = await begin('once', { runId: 'retry' });
    assert.deepEqual(await retry.claim(), earlier);
    retry.response.end();
  });

  await t.test('a token serves only the guard, and only its own run', async () => {
    const [one, other] = [await begin('one'), await begin('other')];
    const { ticket } = await one.claim();
    assert.equal((await other.report({ ticket, status: 'completed' })).code, 404);
    assert.equal((await ask(server, 'claim', call)).code, 401);
    assert.equal((await ask(server, 'cancel', { threadId: 'one', runId: 'r' }, one.bearer)).code, 401);
    assert.deepEqual((await other.cancel()).operations, [{ ...call, step: 0, status: 'cancelled' }]);
    await other.closed;
    assert.equal((await other.claim()).status, 'cancelled');
    assert.equal(await one.status(), 'running');
    one.response.destroy();
    await becomes(one.status, 'unknown');
    await one.report({ ticket, status: 'failed', error: 'No funds' });
    assert.equal(await one.status(), 'failed');
  });

  await t.test('Stop hangs up once a call with an effect has reported, and does not wait for a read', async () => {
    const run = await begin('stop');
    const { ticket } = await run.claim();
    assert.equal((await run.cancel()).stopped, true);
    assert.equal((await run.stream.read()).at(-1).type, 'abort');
    assert.equal(run.response.destroyed, false);
    await run.report({ ticket, status: 'completed' });
    await run.closed;

    const reads = await begin('reads', { guarded: 'pay;read' });
    await reads.claim();
    await reads.cancel();
    await reads.closed;
  });

  await t.test('with no guard, a cancel vouches for nothing', async () => {
    const { stopped, unknown, operations } = await (await begin('alone', { guarded: '' })).cancel();
    assert.deepEqual([stopped, unknown, operations[0].status], [false, true, 'unknown']);
  });

  await t.test('a report counts after a restart, and feedback only from the trace’s owner', async (t) => {
    const first = await gateway(t, agent.url, 'ai-sdk');
    const run = await begin('restart', { at: first });
    const { ticket } = await run.claim();
    await first.kill();
    const second = await gateway(t, agent.url, 'ai-sdk', [], { cwd: first.cwd });
    await run.report({ ticket, status: 'completed' }, second);
    assert.equal(await run.status(second), 'completed');

    const event = { trace_id: 'trace-restart', message_id: 'm', type: 'thumbs', value: 1, timestamp: 'now' };
    assert.equal((await ask(second, 'feedback', event)).stored, true);
    await second.kill();
    const stranger = await gateway(t, agent.url, 'ai-sdk', ['--auth', app.url], { cwd: first.cwd });
    assert.equal((await ask(stranger, 'feedback', event)).code, 403);
  });

  await t.test('each route refuses as described, and every described answer has been seen', async () => {
    const run = await begin('last');
    assert.equal((await ask(server, 'run', { id: 'stale', messages: approving({ id: 'a' }) })).code, 409);
    await (await ask(server, 'resume', { threadId: 'last' })).hangUp();
    await ask(server, 'resume', { threadId: 'none' });
    for (const { operationId: id, method, security } of operations.filter(({ path }) => path !== '/health')) {
      const own = security && run.bearer;
      assert.equal((await ask(server, id, {}, own)).code, 400, id);
      assert.equal((await ask(server, id, {}, { authorization: '' })).code, 401, id);
      if (method === 'get') continue;
      assert.equal((await ask(server, id, {}, { ...own, 'content-type': 'text/plain' })).code, 415, id);
    }
    await ask(server, 'health');
    server.child.kill('SIGTERM');
    await becomes(async () => (await ask(server, 'health')).code, 503);
    assert.deepEqual([...unseen], []);
  });
});
