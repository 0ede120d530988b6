// Reads wasm that the build has written as text, in a form that a server's gzip or brotli compresses well. Inflating
// it here would save a little more, but doubles the time that a page takes to start.
//
// Each byte has a code of its own, so that repeats stay repeats, which base64 would hide. The commonest runs of bytes
// have codes too. And the operands of the commonest instructions stand apart, in a list for each kind: the same run of
// instructions then repeats even where it names other variables, fields and constants.

/** The characters that start a two-character code. They sort before every other. */
export const LEADS = '!#%';

// What a byte of the module's instructions is.
export const OPCODE = 0;
const FUNCTION = 1;
const ALIGNMENT = 2;
const LOCAL = 3;
const OFFSET = 4;
const CONSTANT = 5;
const LABEL = 6;

/** The first three kinds share a list. Whatever follows the instructions has one more, which comes last. */
export const listOf = (kind: number): number => Math.max(kind - ALIGNMENT, 0);
export const REST = 5;

/** An operand's byte has this bit unless it is the last. */
export const CONTINUES = 0x80;

/** The kind of the byte that follows this one. A wrong guess would cost only size. */
export function kindAfter(kind: number, byte: number): number {
  if (kind === ALIGNMENT) return OFFSET;
  if (kind !== OPCODE) return byte & CONTINUES ? kind : OPCODE;
  if (byte >= 0x20 && byte <= 0x22) return LOCAL; // local.get, local.set, local.tee
  if (byte >= 0x28 && byte <= 0x3e) return ALIGNMENT; // loads and stores
  if (byte === 0x41 || byte === 0x42) return CONSTANT; // i32.const, i64.const
  if (byte === 0x0c || byte === 0x0d) return LABEL; // br, br_if
  return byte === 0x10 ? FUNCTION : OPCODE; // call
}

/**
 * A list is its size, its count of pairs, and codes. The codes name the bytes 0 to 255, then give each pair as its own
 * code and those of its two halves, and then spell the list.
 */
function readList(list: string): Uint8Array {
  const [size, pairs, text] = list.split(' ') as [string, string, string];
  const lastLead = LEADS.charCodeAt(2);
  const runs = new Array<number[]>((lastLead + 1) << 7);
  let at = 0;
  function nextCode(): number {
    const first = text.charCodeAt(at++);
    return first > lastLead ? first : (first << 7) | text.charCodeAt(at++);
  }
  const nextRun = () => runs[nextCode()] as number[];
  for (let byte = 0; byte < 256; byte++) runs[nextCode()] = [byte];
  for (let pair = 0; pair < Number(pairs); pair++) runs[nextCode()] = nextRun().concat(nextRun());

  const bytes = new Uint8Array(Number(size));
  for (let count = 0; at < text.length; ) {
    const run = nextRun();
    for (let place = 0; place < run.length; place++) bytes[count++] = run[place] as number;
  }
  return bytes;
}

export function unpack(text: string): Uint8Array<ArrayBuffer> {
  const lists = text.split('  ').map(readList);
  const places = new Uint32Array(lists.length);
  const wasm = new Uint8Array(lists.reduce((sum, list) => sum + list.length, 0));
  const rest = lists[REST] as Uint8Array;
  const restStart = wasm.length - rest.length;
  wasm.set(rest, restStart);
  for (let at = 0, kind = OPCODE; at < restStart; at++) {
    const list = listOf(kind);
    const byte = (lists[list] as Uint8Array)[(places[list] as number)++] as number;
    wasm[at] = byte;
    kind = kindAfter(kind, byte);
  }
  return wasm;
}
