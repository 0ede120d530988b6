// Numbers as people write them: with a currency or a unit, thousands separators, and either decimal mark.

export type DecimalMark = '.' | ',';

const CURRENCY = '[A-Z]{0,2}\\p{Sc}|USD|EUR|GBP|INR|JPY|CNY|CAD|AUD|CHF|SEK|NOK|DKK|PLN|Rs\\.?|Rp|kr\\.?|zł|Kč';
const UNIT_BEFORE = new RegExp(`^(${CURRENCY})\\s?`, 'u');
const UNIT_AFTER = new RegExp(`(?:\\s?(${CURRENCY}|[%‰円元]|°[CF]?|[km]?g|[kcm]m|ms|lbs?|kWh)|\\s(\\p{L}{1,8}))$`, 'u');
const DIGITS = {
  '.': /^[+-]?((0|[1-9]\d*|[1-9]\d{0,2}([,\s'’]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i,
  ',': /^[+-]?((0|[1-9]\d*|[1-9]\d{0,2}([.\s'’]\d{3})+)(,\d+)?|,\d+)(e[+-]?\d+)?$/i,
};
const SEPARATORS = { '.': /[,\s'’]/g, ',': /[.\s'’]/g };
/** An identifier, whose last digits a number would lose. */
const TOO_LONG = /^\d{16,}$/;

/** Parts the unit from the digits. An accountant's brackets or trailing minus become a sign. */
export function split(text: string): { digits: string; unit?: string } {
  if (/^-?[\d.,]*$/.test(text)) return { digits: text };
  const signed = text
    .normalize('NFKC')
    .replace(/^(\D*)\((.*)\)$|^(.*)-$/, '-$1$2$3')
    .replace(/^[−–]/, '-');
  const sign = /^[+-]?/.exec(signed)?.[0] ?? '';
  const rest = signed.slice(sign.length);
  const match = UNIT_BEFORE.exec(rest) ?? UNIT_AFTER.exec(rest);
  return { digits: sign + rest.replace(match?.[0] ?? '', ''), unit: match?.[1] ?? match?.[2] };
}

/** The decimal marks with which the text is a number. */
export function marksOf(text: string): DecimalMark[] {
  const { digits } = split(text);
  return TOO_LONG.test(digits) ? [] : (['.', ','] as const).filter((mark) => DIGITS[mark].test(digits));
}

export function readNumber(text: string, mark: DecimalMark): number | undefined {
  const { digits } = split(text);
  return DIGITS[mark].test(digits) ? Number(digits.replace(SEPARATORS[mark], '').replace(',', '.')) : undefined;
}
