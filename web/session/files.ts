/**
 * The file in a form that a request can carry, or undefined if it has none. `fileTypes` is the snapshot's. A text that
 * is not UTF-8, as a spreadsheet's export often is not, comes back as UTF-8.
 */
export async function sendable(file: File, fileTypes?: readonly string[]): Promise<File | undefined> {
  const { name, type } = file;
  if (!fileTypes) return file;
  const listed = fileTypes.some(
    (entry) => entry === type || (entry.endsWith('*') && type.startsWith(entry.split('*')[0] as string)),
  );
  // Windows gives a .csv the type of an Excel workbook, so only these are sure not to be text.
  if (/^image\/(?!svg)|pdf$/.test(type)) return listed ? file : undefined;
  const bytes = new Uint8Array(await file.arrayBuffer());
  const mark = bytes.subarray(0, 2).join();
  let text: string;
  try {
    const encoding = mark === '255,254' ? 'utf-16le' : mark === '254,255' ? 'utf-16be' : 'utf-8';
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    if (encoding === 'utf-8' && !text.includes('\0')) return file;
  } catch {
    text = new TextDecoder('windows-1252').decode(bytes);
  }
  // biome-ignore lint/suspicious/noControlCharactersInRegex: They tell other files from text.
  if (/[\0-\x08\x0e-\x19]/.test(text)) return listed ? file : undefined;
  return new File([text], name, { type });
}
