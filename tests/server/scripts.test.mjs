// The scripted backend, as the official clients of both protocols see it.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { bundledScripts, createScriptedBackend } from 'runglass/testing';
import { officialClients } from './support/official-clients.mjs';

const lastText = (steps) => [steps.at(-1).text].flat().join('\n');

for (const [protocol, open] of Object.entries(officialClients)) {
  describe(protocol, () => {
    for (const script of bundledScripts) {
      test(`${script.name} plays to its end, and a later turn is accepted`, async () => {
        const backend = createScriptedBackend({ pace: 0 });
        const client = open(backend.fetch);
        await client.send(script.prompt);
        if (script.name === 'connection-drops') {
          await backend.idle();
          assert.match(backend.log[0], /^cancelled at event \d+$/);
          await client.retry();
        }
        await client.decide(true);

        const ending = lastText(script.steps).split('\n').at(-1).split('{{')[0];
        assert.ok(client.text().includes(ending), client.text());
        const calls = script.steps.flatMap((step) => step.calls ?? []);
        assert.deepEqual(
          (await backend.ledger()).map(({ name, status, input, output }) => [name, status, input, output]),
          calls.map(({ name, error, input, output }) => [name, error ? 'failed' : 'completed', input, output]),
        );

        await client.send('Something else');
        assert.match(client.text(), /I can only answer these/);
        assert.deepEqual(new Set(backend.requests.map(({ status }) => status)), new Set([200]));
      });
    }

    test('a declined email is not sent, and the agent goes on', async () => {
      const backend = createScriptedBackend({ pace: 0 });
      const client = open(backend.fetch);
      await client.send('declined');
      await client.decide(false);
      assert.match(client.text(), /The draft \*\*First-quarter budget\*\* is saved/);
      assert.deepEqual(
        backend.effects.map(({ name }) => name),
        ['read_note', 'save_draft'],
      );
    });
  });
}
