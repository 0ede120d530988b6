// Writes a wasm module as text. web/wasm/unpack.ts reads it, and says why it has this form.
import { CONTINUES, kindAfter, LEADS, listOf, OPCODE, REST } from '../../web/wasm/unpack.ts';

// Printable ASCII that means nothing in a string, a template or an HTML script.
const SINGLES = Array.from({ length: 90 }, (_, index) => String.fromCharCode(37 + index)).filter(
  (character) => !"'<\\`".includes(character),
);
const CODES = ['', ...LEADS].flatMap((lead) => SINGLES.map((single) => lead + single));
const HEADER_BYTES = 8;
const CODE_SECTION = 10;

/** The commonest bytes get the one-character codes. */
function writeList(bytes: number[]): string {
  const tallies = Array.from({ length: 256 }, (_, byte) => ({ byte, count: 0 }));
  for (const byte of bytes) (tallies[byte] as { count: number }).count++;
  const codeOf: string[] = [];
  for (const [rank, { byte }] of tallies.sort((a, b) => b.count - a.count).entries()) {
    codeOf[byte] = CODES[rank] as string;
  }
  return codeOf.join('') + bytes.map((byte) => codeOf[byte]).join('');
}

/** Each section is its id, its size in groups of seven bits, and its content. */
function endOfInstructions(wasm: Buffer): number {
  let at = HEADER_BYTES;
  for (let id = -1; id !== CODE_SECTION; ) {
    id = wasm.readUInt8(at++);
    let size = 0;
    for (let shift = 0, byte = CONTINUES; byte & CONTINUES; shift += 7) {
      byte = wasm.readUInt8(at++);
      size |= (byte & ~CONTINUES) << shift;
    }
    at += size;
  }
  return at;
}

export function pack(wasm: Buffer): string {
  const restStart = endOfInstructions(wasm);
  const lists = Array.from({ length: REST }, (): number[] => []);
  let kind = OPCODE;
  for (const byte of wasm.subarray(0, restStart)) {
    lists[listOf(kind)]?.push(byte);
    kind = kindAfter(kind, byte);
  }
  return [...lists, [...wasm.subarray(restStart)]].map(writeList).join(' ');
}
