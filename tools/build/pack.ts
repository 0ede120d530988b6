// Writes a wasm module as text. web/wasm/unpack.ts reads it, and says why it has this form.
import { CONTINUES, kindAfter, LEADS, listOf, OPCODE, REST } from '../../web/wasm/unpack.ts';

// Printable ASCII that means nothing in a string, a template or an HTML script.
const SINGLES = Array.from({ length: 89 }, (_, index) => String.fromCharCode(38 + index)).filter(
  (character) => !"'<\\`".includes(character),
);
const CODES = ['', ...LEADS].flatMap((lead) => SINGLES.map((single) => lead + single));
const HEADER_BYTES = 8;
const CODE_SECTION = 10;
// A pair that saves fewer bits is not worth its code.
const PAIR_SAVING_MIN = 400;

/** How often each of `size` values occurs. */
function tally(values: number[], size: number): Uint32Array {
  const counts = new Uint32Array(size);
  for (const value of values) (counts[value] as number)++;
  return counts;
}

/** Byte-pair encoding: two neighbours become a new symbol, again and again. The symbols up to 255 are the bytes. */
function joinPairs(bytes: number[]): { symbols: number[]; pairs: number[][] } {
  const base = CODES.length;
  const pairs: number[][] = [];
  let symbols = bytes;
  for (let joined = 256; joined < base; joined++) {
    const neighbours = symbols.slice(1).map((right, at) => (symbols[at] as number) * base + right);
    const shares = Float64Array.from(tally(symbols, base), (count) => count / symbols.length);
    // A pair saves bits only as far as it is commoner than chance would make it.
    const savings = Float64Array.from(tally(neighbours, base * base), (count, pair) => {
      const byChance = symbols.length * (shares[Math.floor(pair / base)] as number) * (shares[pair % base] as number);
      return count > 0 ? count * Math.log2(count / byChance) : 0;
    });
    const most = savings.reduce((a, b) => Math.max(a, b));
    if (most < PAIR_SAVING_MIN) break;
    const pair = savings.indexOf(most);
    pairs.push([joined, Math.floor(pair / base), pair % base]);
    const shorter: number[] = [];
    for (let at = 0; at < symbols.length; at += neighbours[at] === pair ? 2 : 1) {
      shorter.push(neighbours[at] === pair ? joined : (symbols[at] as number));
    }
    symbols = shorter;
  }
  return { symbols, pairs };
}

/** The commonest symbols get the one-character codes. */
function writeList(bytes: number[]): string {
  const { symbols, pairs } = joinPairs(bytes);
  const counts = tally(symbols, 256 + pairs.length);
  const ranked = [...counts.keys()].sort((a, b) => (counts[b] as number) - (counts[a] as number));
  const codeOf = new Map(ranked.map((symbol, rank) => [symbol, CODES[rank]]));
  const codes = [...Array(256).keys(), ...pairs.flat(), ...symbols].map((symbol) => codeOf.get(symbol));
  return `${bytes.length} ${pairs.length} ${codes.join('')}`;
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
  return [...lists, [...wasm.subarray(restStart)]].map(writeList).join('  ');
}
