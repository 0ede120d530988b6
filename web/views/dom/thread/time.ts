// When a message was written.
import { el, withAttributes } from '../base/elements.ts';

/** Making a format takes far longer than using it. */
const formats = new Map<string, Intl.DateTimeFormat>();

/** The time alone for today, and else with its date. */
export function timeElement(epochMs: number, locale: string | undefined): HTMLElement | undefined {
  const [time, now] = [new Date(epochMs), new Date()];
  if (Number.isNaN(time.getTime())) return undefined;
  const year = time.getFullYear() === now.getFullYear() ? undefined : 'numeric';
  const hasDate = time.toDateString() !== now.toDateString();
  const key = `${locale} ${year} ${hasDate}`;
  const format =
    formats.get(key) ??
    new Intl.DateTimeFormat(locale, {
      hour: 'numeric',
      minute: '2-digit',
      ...(hasDate && { year, month: 'short', day: 'numeric' }),
    });
  formats.set(key, format);
  return withAttributes(el('time', 'time', format.format(time)), { datetime: time.toISOString() });
}
