// npx tsx tools/generate/recordings.ts: records each script for the C++ tests. Run it after changing a script.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundledScripts } from '../../web/dev/testing/bundled.ts';
import { root } from '../setup/shell.ts';
import { playScript } from './play-script.ts';

for (const script of bundledScripts) {
  for (const protocol of ['ai-sdk', 'ag-ui'] as const) {
    const { inputs, transitions } = await playScript(script, protocol);
    const lines = [...inputs, { transitions }].map((line) => `${JSON.stringify(line)}\n`);
    writeFileSync(join(root, 'tests/recordings', `${script.name}.${protocol}.jsonl`), lines.join(''));
  }
}
