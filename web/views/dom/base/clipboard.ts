/** Says whether the text was copied. Call it within a click. */
export async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Plain http has no `navigator.clipboard`, and a frame may be barred from it. The older command works in both.
    const write = (event: ClipboardEvent) => {
      event.clipboardData?.setData('text/plain', text);
      event.preventDefault();
    };
    document.addEventListener('copy', write, true);
    const copied = document.execCommand?.('copy');
    document.removeEventListener('copy', write, true);
    return Boolean(copied);
  }
}
