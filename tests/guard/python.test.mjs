// The Python guard, installed by pip from its folder, in a real FastAPI and pydantic-ai app behind the gateway.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { kill } from '../../tools/backend/processes.ts';
import { pythonTool } from '../../tools/setup/python.ts';
import { root, run } from '../../tools/setup/shell.ts';
import { gateway } from '../gateway/support.mjs';
import { latch, listen, scratchFolder } from '../server/support/http.mjs';
import { callsOf, reaches, runOf } from '../server-threads/support.mjs';
import { becomes, until } from '../support/waiting.mjs';

const installed = scratchFolder();
const env = { ...process.env, PYTHONPATH: installed };
const RECEIPT = { receipt: '0 EUR' };
let python;

before(async () => {
  python = await pythonTool('python');
  const install = ['install', '--no-index', '--no-build-isolation', '--target', installed, join(root, 'python')];
  await run(python, ['-m', 'pip', ...install], { quiet: true });
});

/** The app, and the server at which each of its runs stops at every point. */
async function payments(t) {
  const threads = new Map();
  const { url } = await listen(t, async (request, response) => {
    const { thread, point } = Object.fromEntries(new URL(request.url, url).searchParams);
    const { passed, holdAt, released } = threads.get(thread);
    passed.push(point);
    response.end(point === holdAt ? await released : '');
  });
  const app = {
    async start(port = 0) {
      const child = spawn(python, [join(root, 'tests/guard/app.py'), url, port], { env, stdio: ['ignore', 'pipe', 2] });
      app.kill = () => kill(child);
      t.after(app.kill);
      const [printed] = await Promise.race([once(child.stdout, 'data'), once(child, 'exit')]);
      app.port = /^\d{2,}/.exec(printed)?.[0] ?? assert.fail('The app did not start.');
    },
    /** Asks for a payment, and waits until its run is held at that point. */
    async pay(server, name, holdAt) {
      const threadId = `${name}-${threads.size}`;
      const run = { passed: [], holdAt, released: latch() };
      threads.set(threadId, run);
      const device = await server.device({ threadId });
      void device.session.send('Pay');
      if (holdAt)
        await until(
          () => run.passed.includes(holdAt),
          () => JSON.stringify([run, runOf(device)]),
        );
      if (['announced', 'claimed', 'paid'].includes(holdAt)) await until(() => callsOf(device).length > 0);
      const count = (point) => run.passed.filter((name) => name === point).length;
      return { ...device, release: run.released.open, count, payments: () => count('paid') };
    },
  };
  await app.start();
  return app;
}

const each = (items, check) => Promise.all(items.map(check));
const cards = (device) => callsOf(device).map(({ status, outcomeUnknown }) => (outcomeUnknown ? 'unknown' : status));

test('the module claims, reports, and runs nothing without a go', () =>
  run(python, [join(root, 'tests/guard/module_checks.py')], { env, quiet: true }));

test('behind the gateway, the screen says what ran', async (t) => {
  const app = await payments(t);
  const start = (t, protocol, ...rest) => gateway(t, `http://127.0.0.1:${app.port}/${protocol}`, protocol, ...rest);
  const protocols = ['ag-ui', 'ai-sdk'];
  const servers = await Promise.all(protocols.map((protocol) => start(t, protocol)));

  for (const [index, protocol] of protocols.entries()) {
    const server = servers[index];
    for (const kind of ['awaiting', 'blocking']) {
      await t.test(`${protocol}, ${kind} tool: Stop at every point`, async () => {
        const points = [
          ['received', 'unconfirmed', [], 0],
          ['thinking', undefined, [], 0],
          ['announced', 'confirmed', ['cancelled'], 0],
          ['claimed', 'confirmed', ['completed'], 1],
          ['paid', 'confirmed', ['completed'], 1],
          ['answering', 'confirmed', ['completed'], 1],
        ];
        await each(points, async ([point, stop, shown, paid]) => {
          const payment = await app.pay(server, kind, point);
          await payment.session.stop();
          // While the model thinks, the header that declares the guard may still be on its way.
          await until(() => (stop ? runOf(payment).stop === stop : runOf(payment).stop?.endsWith('confirmed')));
          if (point === 'claimed' || point === 'paid') assert.deepEqual(cards(payment), ['cancelling']);
          payment.release('');
          await becomes(() => [point, cards(payment), payment.payments()], [point, shown, paid]);
          if (paid) assert.deepEqual(callsOf(payment)[0].output, RECEIPT);

          await payment.session.retry();
          assert.deepEqual([point, runOf(payment).error, runOf(payment).status], [point, undefined, 'done']);
          assert.equal(payment.payments(), cards(payment).filter((card) => card === 'completed').length, point);
          assert.ok(payment.payments() <= 1, point);
        });
      });
    }

    await t.test(
      `${protocol}: a tool that raises has failed, unless it timed out or says that it did nothing`,
      async () => {
        for (const [fault, card] of [
          ['decline', 'failed'],
          ['timeout', 'unknown'],
        ]) {
          const payment = await app.pay(server, 'awaiting', 'claimed');
          payment.release(fault);
          await reaches(payment, 'error');
          await becomes(() => cards(payment), [card]);
        }
        const payment = await app.pay(server, 'blocking', 'claimed');
        await payment.session.stop();
        await becomes(() => runOf(payment).stop, 'confirmed');
        payment.release('withdraw');
        await becomes(() => cards(payment), ['cancelled']);
      },
    );

    await t.test(`${protocol}: two approvals pay once, and a denial pays nothing`, async () => {
      const payment = await app.pay(server, 'asks');
      await reaches(payment, 'awaiting_approval');
      const other = await server.device({ threadId: payment.id });
      await Promise.all([payment, other].map(({ session }) => session.approve(callsOf(payment)[0].id)));
      await becomes(() => [runOf(payment).status, cards(payment), payment.payments()], ['done', ['completed'], 1]);

      const denied = await app.pay(server, 'asks');
      await reaches(denied, 'awaiting_approval');
      await denied.session.reject(callsOf(denied)[0].id);
      await becomes(() => [runOf(denied).status, cards(denied), denied.payments()], ['done', ['rejected'], 0]);
    });
  }

  await t.test('the app is killed before a claim, and in the middle of a payment', async () => {
    const held = servers.flatMap((server) => ['announced', 'paid'].map((point) => app.pay(server, 'awaiting', point)));
    const runs = await Promise.all(held);
    await app.kill();
    await becomes(() => runs.flatMap(cards), ['cancelled', 'unknown', 'cancelled', 'unknown']);
    await app.start(app.port);
    await each(runs, async (payment) => {
      payment.release('');
      await payment.session.send('Well?');
      assert.equal(runOf(payment).status, 'done');
    });
    assert.deepEqual([runs[1].payments(), runs[3].payments()], [1, 1]);
  });

  await t.test('the gateway is killed before a claim, and in the middle of a payment', async (t) => {
    const restart = async (server, index) => {
      const runs = [await app.pay(server, 'blocking', 'announced'), await app.pay(server, 'awaiting', 'paid')];
      await server.kill();
      runs[0].release('');
      await start(t, protocols[index], ['--port', server.port], {
        cwd: server.cwd,
        env: { RUNGLASS_TOKEN: server.token },
      });
      await becomes(() => runs.flatMap(cards), ['cancelled', 'unknown']);
      assert.deepEqual([runs[0].count('claimed'), runs[1].payments()], [0, 1]);
    };
    await each(servers, restart);
  });
});
