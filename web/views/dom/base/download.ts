import { el, withAttributes } from './elements.ts';

/** A browser may start to read the file only after the click has returned. */
const DOWNLOAD_MS = 60_000;

export function download(fileName: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  withAttributes(el('a'), { href, download: fileName }).click();
  setTimeout(URL.revokeObjectURL, DOWNLOAD_MS, href);
}
