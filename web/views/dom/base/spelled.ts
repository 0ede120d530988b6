// Spells out what a reader cannot see, so that two texts that differ never look the same.
import { type Child, el } from './elements.ts';

/** Past this many, escapes are plain text, so that a hostile value cannot stall the page with elements. */
const MARKS_MAX = 2000;
/** A run of more spaces than this is spelled out. Real code is not indented so deeply. */
const SPACES_MAX = 40;

const VIRAMA = String.raw`[\u094d\u09cd\u0a4d\u0acd\u0b4d\u0bcd\u0c4d\u0ccd\u0d4d\u0dca]`;
const ARABIC = String.raw`[\p{scx=Arabic}&&[\p{L}\p{M}]]`;
const LOOKS_LATIN = String.raw`[[\p{sc=Cyrillic}&&\p{L}]οΑΒΕΖΗΙΚΜΝΟΡΤΥΧ]`;

/**
 * The places where an invisible character is a normal part of an emoji or a word, and is not spelled out. Each pattern
 * allows a single one, since a run of them could hide a message.
 */
const ORDINARY = [
  String.raw`(?=\p{Emoji}\P{ASCII})\p{RGI_Emoji}`,
  String.raw`(?<=\p{Extended_Pictographic})\ufe0f`,
  String.raw`(?<=${ARABIC})[\u200c\u200d](?=${ARABIC})`,
  String.raw`(?<=${VIRAMA})[\u200c\u200d]|[\u200c\u200d](?=${VIRAMA})`,
  String.raw`(?<=[\u1820-\u18aa])[\u180b-\u180f]`,
  // These number signs count as formatting, but are drawn.
  String.raw`[\u0600-\u0605\u06dd\u070f\u08e2]`,
].join('|');

const UNSEEN = [
  // The last few are letters and symbols that are drawn as a blank.
  String.raw`[[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\ufffc\u{1d159}\u{13441}\u{13442}]--[ \n]]`,
  // A tower of accents covers the lines round it.
  String.raw`\p{M}(?<=\p{M}{6})`,
  String.raw`${LOOKS_LATIN}(?:(?=[A-Za-z])|(?<=(?<!\\)[A-Za-z].))`,
].join('|');

let tokens: RegExp | undefined;

/** A stretch of text as it is, or one that must be spelled out. */
type Piece = [text: string, isUnseen: boolean];

/** Blanks hide something at the ends of a text or a line, and in runs that push the rest out of view. */
function blankPieces(blanks: string, isAtEdge: boolean): Piece[] {
  const breaks = blanks.lastIndexOf('\n') + 1;
  const [lines, indent] = [blanks.slice(0, breaks), blanks.slice(breaks)];
  if (isAtEdge) return [[blanks, true]];
  const last: Piece = [indent, indent.length > SPACES_MAX];
  if (/^\n{0,3}$/.test(lines)) return [[lines, false], last];
  return [[lines.slice(0, -1), true], ['\n', false], last];
}

/** Without `strict`, blanks, soft hyphens and direction marks are left to lay the text out. */
function piecesOf(text: string, strict: boolean): Piece[] {
  // Most texts have nothing to look at, and the full pattern takes a whole frame to compile.
  if (!(strict ? /[^ -~]|^ | $| {2}/ : /[^ -~\n\t]/).test(text)) return [[text, false]];
  tokens ??= new RegExp(String.raw`${ORDINARY}|([ \n]+)|(${UNSEEN})`, 'gv');
  const pieces: Piece[] = [];
  const add = ([piece, isUnseen]: Piece) => {
    const last = pieces.at(-1);
    if (last?.[1] === isUnseen) last[0] += piece;
    else if (piece) pieces.push([piece, isUnseen]);
  };
  let done = 0;
  for (const { 0: found, 1: blanks, 2: unseen, index } of text.matchAll(tokens)) {
    add([text.slice(done, index), false]);
    done = index + found.length;
    if (blanks && strict) blankPieces(blanks, index === 0 || done === text.length).forEach(add);
    else add([found, Boolean(unseen) && (strict || !/[\t\r\p{Zs}\u00ad\u200e\u200f]/u.test(found))]);
  }
  add([text.slice(done), false]);
  return pieces;
}

const NAMED: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', ' ': '␣' };
const hex = (code: number) => code.toString(16).padStart(4, '0');

function escaped(unseen: string): string {
  return unseen.replace(/(.)\1{0,9999}/gsu, (run, character: string) => {
    const code = character.codePointAt(0) as number;
    const name = NAMED[character] ?? (code > 0xffff ? `\\u{${hex(code)}}` : `\\u${hex(code)}`);
    const times = run.length / character.length;
    return times > 3 ? `${name}×${times}` : name.repeat(times);
  });
}

/** Each escape is an element, which tells it from a text that has a backslash of its own. */
export function spelled(text: string, strict = true): Child {
  const fragment = document.createDocumentFragment();
  let marks = 0;
  for (const [piece, isUnseen] of piecesOf(text, strict)) {
    const shown = isUnseen ? escaped(piece) : piece;
    fragment.append(isUnseen && marks++ < MARKS_MAX ? el('span', 'unseen', shown) : shown);
  }
  return fragment;
}

/** The start of a text, which does not end in half a character. */
export const startOf = (text: string, length: number) => text.slice(0, length).replace(/[\ud800-\udbff]$/, '');

/** For a label, an announcement or a sentence, which can hold no element. */
export const spelledText = (text: string, strict = true): string =>
  piecesOf(text, strict)
    .map(([piece, isUnseen]) => (isUnseen ? escaped(piece) : piece))
    .join('');

/** The same JSON value, with an escape for each character that a text box would not show. */
export const spelledJson = (json: string): string =>
  piecesOf(json, true)
    .map(([piece, isUnseen]) =>
      isUnseen ? piece.replace(/[^ \n]/g, (unit) => `\\u${hex(unit.charCodeAt(0))}`) : piece,
    )
    .join('');

/** Whether a text box would show all of it. Tabs, line ends and a few blanks count as shown: the caret reveals them. */
export const showsInTextBox = (text: string): boolean =>
  !/(\n[ \t]*){5}/.test(text.replaceAll('\r', '')) &&
  piecesOf(text.replaceAll('\r\n', '\n'), true).every(
    ([piece, isUnseen]) => !isUnseen || /^[ \t\n]{1,16}$/.test(piece),
  );
