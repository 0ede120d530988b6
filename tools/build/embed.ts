// Turns what Emscripten linked into modules that web/ can import.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pack } from './pack.ts';

/** As in wasm/CMakeLists.txt. */
export const MODULES = ['runglass', 'server', 'inspect', 'trust', 'gate', 'nowasm'];

function stampOf(built: string): string {
  const wasm = readFileSync(join(built, 'runglass.wasm'));
  return `runglass-${createHash('sha256').update(wasm).digest('hex').slice(0, 12)}`;
}

/** A module for `/slim`, with an empty custom section that names the build. */
export function stampedFile(built: string, name: string): Buffer {
  const stamp = stampOf(built);
  const section = [Uint8Array.of(0, stamp.length + 1, stamp.length), Buffer.from(stamp)];
  return Buffer.concat([readFileSync(join(built, `${name}.wasm`)), ...section]);
}

export function embedModules(built: string, generated: string): void {
  mkdirSync(generated, { recursive: true });
  const read = (file: string) => readFileSync(join(built, file));
  const write = (name: string, code: string | Buffer, type: string) => {
    writeFileSync(join(generated, `${name}.js`), code);
    writeFileSync(join(generated, `${name}.d.ts`), `declare const value: ${type};\nexport default value;\n`);
  };
  const writeText = (name: string, text: string) => write(name, `export default '${text}';\n`, 'string');

  // The package's types must check under ES2022, which has no `Symbol.dispose`.
  const typesOf = (name: string) => String(read(`${name}.d.ts`)).replace(/^.*\[Symbol\.dispose\].*\n/gm, '');
  const glueOf = (name: string) => `import('../glue.ts').Glue<import('./${name}-bindings.ts').MainModule>`;
  for (const name of MODULES) {
    const bindings = name === 'nowasm' || name === 'server' ? 'runglass' : name;
    write(name, read(`${name}.js`), glueOf(bindings));
    if (bindings === name) writeFileSync(join(generated, `${name}-bindings.ts`), typesOf(name));
    if (name !== 'nowasm') writeText(`${name}-packed`, pack(read(`${name}.wasm`)));
  }

  writeText('stamp', stampOf(built));
  writeFileSync(join(generated, 'runglass.wasm'), stampedFile(built, 'runglass'));
}
