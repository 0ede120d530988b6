// Wasm as ASCII text. Each byte has a code of its own, so gzip still finds the repeats that base64 would hide.

/** The characters that start a two-character code. They sort before every other. */
export const LEADS = '!#';

/** The text lists the codes of the bytes 0 to 255, then gives the content in those codes. */
export function unpack(text: string): Uint8Array<ArrayBuffer> {
  const lastLead = LEADS.charCodeAt(1);
  const byteOf = new Uint8Array((lastLead + 1) << 7);
  const bytes = new Uint8Array(text.length);
  let count = -256;
  for (let at = 0; at < text.length; count++) {
    let code = text.charCodeAt(at++);
    if (code <= lastLead) code = (code << 7) | text.charCodeAt(at++);
    if (count < 0) byteOf[code] = count + 256;
    else bytes[count] = byteOf[code] as number;
  }
  return bytes.subarray(0, count);
}
