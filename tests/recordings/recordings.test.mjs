// GoogleTest holds the native core to the logs in these files, and this holds the shipped wasm to the same logs.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { playScript } from '../../tools/generate/play-script.ts';
import { bundledScripts } from '../../web/dev/testing/bundled.ts';
import { createEngine } from '../../web/session/engine.ts';
import { fallBackToInlinedCore } from '../../web/wasm/inlined.ts';

fallBackToInlinedCore();

const changesIn = (transitions) => transitions.map(({ toolCallId, to }) => `${toolCallId ? 'call' : 'run'} ${to}`);

for (const script of bundledScripts) {
  for (const protocol of ['ai-sdk', 'ag-ui']) {
    const file = new URL(`${script.name}.${protocol}.jsonl`, import.meta.url);
    const [{ options }, ...inputs] = readFileSync(file, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const { transitions } = inputs.pop();

    test(`${script.name} on ${protocol}: the wasm gives the recorded transitions`, () => {
      const engine = createEngine(options);
      for (const { action, text, request, now } of inputs) {
        if (action) engine.dispatch(action, now);
        else engine.feed(Buffer.from(text), request, now);
      }
      assert.deepEqual(engine.transitions(), transitions);
    });

    test(`${script.name} on ${protocol}: the recording is still what the script does`, async () => {
      assert.deepEqual(changesIn((await playScript(script, protocol)).transitions), changesIn(transitions));
    });
  }
}
