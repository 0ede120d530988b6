// Takes valid JSON text apart without reading its values, since JavaScript would round the numbers.

/** The index just past the string that opens at `start`. */
function endOfString(json: string, start: number): number {
  for (let quote = json.indexOf('"', start + 1); quote >= 0; quote = json.indexOf('"', quote + 1)) {
    let slashes = 0;
    while (json[quote - 1 - slashes] === '\\') slashes++;
    if (slashes % 2 === 0) return quote + 1;
  }
  return json.length;
}

/** Hears each bracket, comma and colon that stands outside a string. `depth` counts the brackets round it. */
export function eachMark(json: string, hear: (mark: string, index: number, depth: number) => void): void {
  let depth = 0;
  for (let index = 0; index < json.length; index++) {
    const mark = json[index] as string;
    if (mark === '"') index = endOfString(json, index) - 1;
    else if (mark === '{' || mark === '[') hear(mark, index, depth++);
    else if (mark === '}' || mark === ']') hear(mark, index, --depth);
    else if (mark === ',' || mark === ':') hear(mark, index, depth);
  }
}

export type Member = [name: string, json: string];

/** An object's members, in order. Any other value has none. */
export function membersOf(json: string): Member[] {
  const members: Member[] = [];
  let start = 0;
  let name: string | undefined;
  eachMark(json, (mark, index, depth) => {
    if (depth > (mark === ',' || mark === ':' ? 1 : 0)) return;
    const text = json.slice(start, index).trim();
    if (name !== undefined) members.push([name, text]);
    name = mark === ':' ? JSON.parse(text) : undefined;
    start = index + 1;
  });
  return members;
}

export const objectOf = (members: Iterable<Member>): string =>
  `{${Array.from(members, ([name, json]) => `${JSON.stringify(name)}:${json}`).join(',')}}`;

/** An array's items. Any other value has none. */
export function itemsOf(json: string): string[] {
  const items: string[] = [];
  let start = 1;
  if (json[0] !== '[') return items;
  eachMark(json, (mark, index, depth) => {
    if (mark === ',' ? depth > 1 : mark !== ']' || depth > 0) return;
    items.push(json.slice(start, index).trim());
    start = index + 1;
  });
  return items.filter(Boolean);
}

/** Lays JSON out as `JSON.stringify` does with an indent of two. */
export function indented(json: string): string {
  let text = '';
  let start = 0;
  let isJustOpened = false;
  eachMark(json, (mark, index, depth) => {
    const value = json.slice(start, index).trim();
    const closes = mark === '}' || mark === ']';
    const line = (depth: number) => `\n${'  '.repeat(depth)}`;
    if (isJustOpened && (value || !closes)) text += line(closes ? depth + 1 : depth);
    text += value + (closes && (value || !isJustOpened) ? line(depth) : '') + mark;
    text += mark === ',' ? line(depth) : mark === ':' ? ' ' : '';
    isJustOpened = mark === '{' || mark === '[';
    start = index + 1;
  });
  return text + json.slice(start).trim();
}

const significantDigits = (number: string) => number.replace(/e.*|\D/gi, '').replace(/^0+|0+$/g, '');

/** Whether parsing would change one of its numbers. */
export function isRoundedByParsing(json: string): boolean {
  let start = 0;
  let isRounded = false;
  eachMark(`${json},`, (_mark, index) => {
    const value = json.slice(start, index).trim();
    isRounded ||= /^[-\d]/.test(value) && significantDigits(value) !== significantDigits(String(Number(value)));
    start = index + 1;
  });
  return isRounded;
}
