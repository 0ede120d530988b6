// Runs a model's code in QuickJS, which is given nothing of the browser. Only JSON text goes in and comes out.
import variant from '@jitl/quickjs-wasmfile-release-sync';
import wasmLocation from '@jitl/quickjs-wasmfile-release-sync/wasm';
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSSyncVariant } from 'quickjs-emscripten-core';

const PAGES_PER_MB = 16;
const MEMORY_MB = 768;
const STACK_BYTES = 256 * 1024;
const RESULT_MB = 20;

/** Turns columns into row objects inside the sandbox, which halves the text that has to cross. */
const READ_ROWS = `((columns) => (columns[0]?.[1] ?? []).map((_, index) => {
  const row = {};
  for (const column of columns) row[column[0]] = column[1][index];
  return row;
}))(JSON.parse(cells))`;

/** Calls the function `name` that `code` defines, on the rows. The worker is thrown away afterwards, and all this with it. */
export async function callSandboxed(code: string, name: string, cells = '[]'): Promise<unknown> {
  const wasmMemory = new WebAssembly.Memory({ initial: 16 * PAGES_PER_MB, maximum: MEMORY_MB * PAGES_PER_MB });
  const located = { wasmMemory, wasmLocation: new URL(wasmLocation, import.meta.url).href };
  const quickJs = await newQuickJSWASMModuleFromVariant(newVariant(variant as unknown as QuickJSSyncVariant, located));
  const vm = quickJs.newContext();
  vm.runtime.setMaxStackSize(STACK_BYTES);
  vm.setProp(vm.global, 'cells', vm.newString(cells));

  function evaluate(source: string) {
    const result = vm.evalCode(source, `${name}.js`, { type: 'global' });
    if (!result.error) return result.value;
    const thrown = vm.dump(result.error);
    // With no memory left, QuickJS cannot even make its error.
    if (!thrown || thrown.message === 'out of memory') throw new Error(`The code needs more than ${MEMORY_MB} MB.`);
    const kind = thrown.name === 'Error' ? '' : `${thrown.name}: `;
    throw new Error(thrown.message ? kind + thrown.message : String(thrown));
  }

  evaluate(code);
  const json = evaluate(`JSON.stringify(${name}(${READ_ROWS})) ?? 'null'`);
  if (vm.getNumber(vm.getProp(json, 'length')) > RESULT_MB * 1e6) {
    throw new Error(`${name}() returned more than ${RESULT_MB} MB. Aggregate or sample the rows in the code.`);
  }
  return JSON.parse(vm.getString(json));
}
