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
