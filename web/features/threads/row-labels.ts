// Shortens titles that begin alike, so that where they differ fits in a row.

/** About what a narrow row shows before a difference would be cut off. */
const SHARED_MAX = 20;
const KEPT_MAX = 12;

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** The last start of a word up to `end`, or in a text without spaces, a few characters before it. */
function breakBefore(text: string, end: number, from: number): number {
  const word = text.lastIndexOf(' ', end - 1) + 1;
  if (word >= end - KEPT_MAX) return Math.max(word, from);
  const place = Math.max(from, end - 4);
  return /[\udc00-\udfff]/.test(text[place] ?? '') ? place - 1 : place;
}

/** By title, for those that need it: the title with "…" for the words that it shares with others. */
export function shortLabels(titles: Iterable<string>): Map<string, string> {
  const labels = new Map<string, string>();

  /** The titles are sorted, and the same before `from`, for which `head` stands. */
  function tellApart(group: string[], from: number, head: string): void {
    const first = group[0] as string;
    if (group.length === 1) {
      const label = head + first.slice(from);
      if (label !== first) labels.set(first, label);
      return;
    }
    const shared = sharedLength(first, group.at(-1) as string);
    const cut = breakBefore(first, shared, from);
    // After the title's start, only the word that tells this group apart is kept.
    const wordEnd = from > 0 ? first.indexOf(' ', from) + 1 : 0;
    const kept =
      wordEnd > 0 && wordEnd <= from + KEPT_MAX + 4
        ? wordEnd
        : breakBefore(first, from + KEPT_MAX + 4 * Math.sign(from), from);
    const isLong = head.length + cut - from > SHARED_MAX && cut - kept > 3;
    const next = head + (isLong ? `${first.slice(from, kept).trimEnd()}… ` : first.slice(from, cut));
    for (let start = 0, end = 1; start < group.length; start = end++) {
      while (end < group.length && group[end]?.[shared] === group[start]?.[shared]) end++;
      tellApart(group.slice(start, end), cut, next);
    }
  }

  const sorted = [...new Set(titles)].sort();
  if (sorted.length > 0) tellApart(sorted, 0, '');
  return labels;
}
