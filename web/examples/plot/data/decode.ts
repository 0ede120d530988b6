import { analyse } from 'chardet';
import type { Doubts } from './doubts.ts';

const SAMPLE_BYTES = 20_000;
const SURE = 80;
const WESTERN = 'windows-1252';
/** What Excel's plain "CSV" is in each part of the world. */
const CODE_PAGES = [WESTERN, 'windows-1250', 'windows-1251', 'windows-1253', 'shift_jis', 'gb18030', 'big5', 'euc-kr'];
/** No western European word looks like this. */
const GARBLED = /[\p{L}]*(?:[À-ÿ]{4}|(?:[\x81-\x9fƒ„…†‡ˆ‰‹Œ¡-¿][À-ÿ]){2}|[a-z][£¥³¹¿][a-z]|[£³][óa-z]{2})\S*/u;

export function decode(bytes: Uint8Array, { ask }: Doubts): string {
  // Only what follows the first byte past ASCII says anything about the encoding.
  const start = Math.max(0, bytes.findIndex((byte) => byte > 127 || byte === 0) - 20) & ~1;
  const sample = bytes.subarray(start, start + SAMPLE_BYTES);
  const read = (encoding: string, part = bytes) => new TextDecoder(encoding).decode(part);
  // chardet is reliable on Unicode, but a table has too few words for it to tell code pages apart.
  const unicode = analyse(sample).find(({ name, confidence }) => /^UTF-(8|16)/.test(name) && confidence >= SURE);
  const text = read(unicode?.name ?? WESTERN);
  if (text.includes('\0'))
    throw new Error('It holds binary data, so it is not a CSV file. In a spreadsheet, use Save As and choose CSV.');
  if (unicode || !GARBLED.test(read(WESTERN, sample))) return text;

  const choices = CODE_PAGES.flatMap((value) => {
    const words = read(value, sample).match(/[\p{L}]*[^\0-\x7f][^\s,;"]*/gu) ?? [];
    const label = words.slice(0, 3).join(' ').slice(0, 30);
    return label.includes('\ufffd') ? [] : { value, label };
  });
  return read(ask({ id: 'encoding', text: 'Which of these is spelled as in your file?', choices }));
}
