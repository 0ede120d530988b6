// What the packs share: numbers, lists, dates and durations in a language's own way.
import { type ProblemTexts, problemText, shortDate } from '../features/threads/strings.ts';
import type { Strings } from './en.ts';

/** `open` and `close` are the language's quotation marks. */
export function formatsOf(locale: string, open: string, close: string) {
  const number = (amount: number, options?: Intl.NumberFormatOptions) => amount.toLocaleString(locale, options);
  const unit = (amount: number, unit: string) => number(amount, { style: 'unit', unit });
  /** Of a list that is longer than `most`, the middle is left out. */
  const listed = (names: readonly string[], most = names.length) =>
    new Intl.ListFormat(locale).format(names.length > most ? [...names.slice(0, 4), '…', ...names.slice(-3)] : names);
  const common = {
    locale: locale as Strings['locale'],
    placeholder: '',
    cost: (usd) => number(usd, { style: 'currency', currency: 'USD', maximumFractionDigits: usd < 1 ? 4 : 2 }),
    seconds: (amount) =>
      amount < 60
        ? unit(amount, 'second')
        : `${unit(Math.floor(amount / 60), 'minute')} ${unit(amount % 60, 'second')}`,
    threadDate: (date, withTime) => shortDate(locale, date, withTime),
    // These texts come from the page or its server, and only English verbs are inflected.
    errorDetail: ({ message }) => message,
    approve: (_toolName, action) => action,
    toolAtWork: (title) => title,
    toolDone: (title) => title,
  } satisfies Partial<Strings>;
  return {
    common,
    number,
    listed,
    count: (amount: number, one: string, other: string) =>
      `${number(amount)} ${new Intl.PluralRules(locale).select(amount) === 'one' ? one : other}`,
    quoted: (names: readonly string[]) => listed(names.map((name) => open + name + close)),
    time: (date: Date) => date.toLocaleTimeString(locale),
    problems:
      (texts: ProblemTexts): Strings['storageProblem'] =>
      (problem, title) =>
        problemText(texts, problem, title),
  };
}
