// A table as text for a spreadsheet, in which a model's words stay words.

/** A spreadsheet runs a cell that begins so, also after blanks and in the full-width forms. */
const FORMULA = /^[\s\p{Cf}]*[=+\-@＝＋－＠]/u;
/** A signed figure, such as -1,250.5 or +3%, or a lone dash. */
const HARMLESS = /^[+-]?[$€£¥]?[\d.,]*%?$/;

function textOf(node: Node): string {
  if (node.nodeType === 3) return (node as Text).data;
  if (node.nodeName === 'BR') return '\n';
  if (node.nodeName === 'IMG') return (node as HTMLImageElement).alt;
  // The first is a blocked image's call to load it, and the second is a formula beside its TeX.
  return (node as Element).matches('button > small, math') ? '' : [...node.childNodes].map(textOf).join('');
}

function cellOf(node: Node, separator: string): string {
  const text = textOf(node).trim();
  const safe = FORMULA.test(text) && !HARMLESS.test(text) ? `'${text}` : text;
  // Where the list separator is a semicolon, a spreadsheet splits a file there and heeds no quotes within a line.
  const split = separator === ',' ? safe.replace(/([;\t\n])(?=[\s"]*[=+\-@＝＋－＠])/gu, "$1'") : safe;
  return /["\n\r\t]/.test(split) || (separator === ',' && /[,;]/.test(split))
    ? `"${split.replaceAll('"', '""')}"`
    : split;
}

/** With a comma it is CSV, and with a tab it is what a spreadsheet pastes as cells. */
export function tableText(table: Element, separator: ',' | '\t'): string {
  const rows = [...table.querySelectorAll('tr')];
  const line = (row: Element) => [...row.children].map((cell) => cellOf(cell, separator)).join(separator);
  return rows.map(line).join(separator === ',' ? '\r\n' : '\n');
}
