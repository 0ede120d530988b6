/** A row of a side-by-side comparison. A side that has no line there is undefined. */
export type Row = readonly [before: string | undefined, after: string | undefined];

/**
 * The largest table for finding common lines. Beyond it, the changed lines are simply paired in order, which may show
 * more changes than needed but hides none.
 */
const TABLE_CELLS_MAX = 4_000_000;

const paired = (before: string[], after: string[]): Row[] =>
  Array.from({ length: Math.max(before.length, after.length) }, (_, index) => [before[index], after[index]]);

/** Lines up the longest common subsequence, and pairs what lies between its lines. */
function aligned(before: string[], after: string[]): Row[] {
  const width = after.length + 1;
  if ((before.length + 1) * width > TABLE_CELLS_MAX) return paired(before, after);
  const table = new Uint16Array((before.length + 1) * width);
  const common = (left: number, right: number) => table[left * width + right] as number;
  for (let left = before.length - 1; left >= 0; left--) {
    for (let right = after.length - 1; right >= 0; right--) {
      table[left * width + right] =
        before[left] === after[right]
          ? common(left + 1, right + 1) + 1
          : Math.max(common(left + 1, right), common(left, right + 1));
    }
  }
  const stretches: Row[][] = [];
  let [left, right, leftStart, rightStart] = [0, 0, 0, 0];
  while (left < before.length && right < after.length) {
    if (before[left] === after[right]) {
      stretches.push(paired(before.slice(leftStart, left), after.slice(rightStart, right)));
      stretches.push([[before[left++], after[right++]]]);
      [leftStart, rightStart] = [left, right];
    } else if (common(left + 1, right) >= common(left, right + 1)) left++;
    else right++;
  }
  return [...stretches.flat(), ...paired(before.slice(leftStart), after.slice(rightStart))];
}

export function diffLines(beforeText: string, afterText: string): Row[] {
  const linesOf = (text: string) => (text ? text.split('\n') : []);
  const [before, after] = [linesOf(beforeText), linesOf(afterText)];
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const middle = (lines: string[]) => lines.slice(head, lines.length - tail);
  const same = (lines: string[]) => paired(lines, lines);
  return [
    ...same(before.slice(0, head)),
    ...aligned(middle(before), middle(after)),
    ...same(before.slice(before.length - tail)),
  ];
}
