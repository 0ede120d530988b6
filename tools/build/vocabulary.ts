// The names, sentences and rules that both languages need have one source, in C++. This brings them to TypeScript.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../setup/shell.ts';

/** For tools that run before anything is built. All other code imports the generated module. */
export function protocolNames(): string[] {
  const list = readFileSync(join(root, 'core/wire/protocols.inc'), 'utf8');
  return Array.from(list.matchAll(/^RUNGLASS_PROTOCOL\("([^"]+)"/gm), ([, name]) => name as string);
}

/** Writes plain constants, so that a server needs no wasm to use them, and a bundler drops those that go unused. */
export async function writeVocabulary(generated: string): Promise<void> {
  // Imported only now, because this same build has just written the module.
  const { inspector } = await import('../../web/wasm/inspect.ts');
  const { protocols, sentences, needsApproval, aiSdkStates } = JSON.parse(inspector().vocabulary());
  const constants = {
    PROTOCOLS: protocols,
    SENTENCES: sentences,
    NEEDS_APPROVAL: needsApproval,
    AI_SDK_STATES: aiSdkStates,
  };
  const lines = Object.entries(constants).map(
    ([name, value]) => `export const ${name} = ${JSON.stringify(value, null, 2)} as const;\n`,
  );
  writeFileSync(join(generated, 'vocabulary.ts'), `// Generated from core/engine/vocabulary.hpp.\n${lines.join('')}`);
}
