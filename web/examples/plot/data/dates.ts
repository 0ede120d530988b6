// Dates as people write them. Each becomes an ISO string with the day and the time that the file shows, and no zone.
import { utcFormat, utcParse } from 'd3-time-format';

/** Which comes first in a date such as 01/02/26. */
export type DateOrder = 'month' | 'day' | 'year';

const PLAIN = ['%Y %m %d', '%d %b %Y', '%b %d %Y', '%Y %b %d', '%d %b %y', '%b %d %y', '%b %Y', '%Y %b'];
const MONTHLY = ['%Y %m', '%m %Y'];
const ORDERED: Record<DateOrder, string[]> = {
  month: ['%m %d %Y', '%m %d %y'],
  day: ['%d %m %Y', '%d %m %y'],
  year: ['%y %m %d'],
};
const TIME =
  /(?:T|,? +(?:at )?)(\d\d?):(\d\d)(:\d\d(?:\.\d+)?)? ?([ap]m)? ?(z|utc|gmt|[a-z]{1,2}[sd]t|[+-]\d\d(?::?\d\d)?)?$/i;
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i;
const LONG_MONTH = /\b(jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)\b/i;
const isoDay = utcFormat('%Y-%m-%d');

/** d3 lets 31 February run over into March, so a date counts only if it is written back with the same numbers. */
function strictly(format: string) {
  const [parse, write] = [utcParse(format), utcFormat(format)];
  const numbersIn = (text: string) => text.match(/\d+/g)?.map(Number).join();
  return (words: string) => {
    const date = parse(words);
    return date && date.getUTCFullYear() > 999 && numbersIn(write(date)) === numbersIn(words) ? isoDay(date) : '';
  };
}

const parsers = new Map(
  [...PLAIN, ...MONTHLY, ...Object.values(ORDERED).flat()].map((format) => [format, strictly(format)]),
);

function formatsFor(text: string, order: DateOrder): string[] {
  // Nobody writes the month first with dots, and 1.2.10 is a version.
  if (/^[\d.]+$/.test(text)) return /\d{4}|^(\d\d\.?){3}$/.test(text) ? [...PLAIN, ...ORDERED.day] : [];
  const mayBeOrdered = order !== 'year' || /^\d\d-\d\d-\d\d$/.test(text);
  return [...PLAIN, ...MONTHLY, ...(mayBeOrdered ? ORDERED[order] : [])];
}

function readDay(text: string, order: DateOrder): string {
  const words = text
    .replace(WEEKDAY, '')
    .replace(LONG_MONTH, '$1')
    .replace(/(\d)(st|nd|rd|th)\b/, '$1')
    .replace(/[-/.,\s]+/g, ' ');
  return formatsFor(text, order).reduce((found, format) => found || (parsers.get(format)?.(words) ?? ''), '');
}

function readTime([, hour = '', minutes, seconds = '', half]: RegExpExecArray): string | undefined {
  const hours = half ? (+hour % 12) + (/p/i.test(half) ? 12 : 0) : +hour;
  return hours < 24 && Number(minutes) < 60 ? `T${String(hours).padStart(2, '0')}:${minutes}${seconds}` : undefined;
}

export const zoneOf = (text: string): string | undefined => TIME.exec(text)?.[5];

/** The reader gives nothing for a text that is no date in that order. */
export function dateReader(order: DateOrder): (text: string) => string | undefined {
  const days = new Map<string, string>();
  return (text) => {
    if (text.length > 50 || !/\d/.test(text) || /^[-+]?[\d\s]*[.,]?\d*$/.test(text)) return undefined;
    const clock = TIME.exec(text);
    const written = text.slice(0, clock?.index);
    if (!days.has(written)) days.set(written, readDay(written, order));
    const [day, time] = [days.get(written), clock ? readTime(clock) : ''];
    return day && time !== undefined ? day + time : undefined;
  };
}

/** A bare number is a date only under a heading that says so: 20260115, or a spreadsheet's count of days. */
export function numberAsDate(text: string): string | undefined {
  if (/^[2-5]\d{4}$/.test(text)) return isoDay(new Date(Date.UTC(1899, 11, 30 + Number(text))));
  return parsers.get('%Y %m %d')?.(text.replace(/^((?:19|20)\d\d)(\d\d)(\d\d)$|.*/, '$1 $2 $3')) || undefined;
}

export const dateOrders = Object.keys(ORDERED) as DateOrder[];

export const spelled = (iso: string) => utcFormat('%-d %B %Y')(new Date(iso.slice(0, 10)));
