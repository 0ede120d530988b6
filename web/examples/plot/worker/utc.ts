const FIELDS = ['FullYear', 'Month', 'Date', 'Day', 'Hours', 'Minutes', 'Seconds', 'Milliseconds'];
const TIME_WITH_NO_ZONE = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*$/;

/**
 * Makes UTC this worker's local time. JavaScript reads "2026-03-14" as UTC but "2026-03-14T09:00" as local time, and a
 * spec may show either in either. With one zone, a chart shows what the file says, whoever wrote its code.
 */
export function liveInUtc(): void {
  const methods = Date.prototype as unknown as Record<string, unknown>;
  for (const field of FIELDS) {
    methods[`get${field}`] = methods[`getUTC${field}`];
    methods[`set${field}`] = methods[`setUTC${field}`];
  }
  methods.getTimezoneOffset = () => 0;

  const { parse, UTC } = Date;
  const hasZone = (text: string) => /^\d{4}(-\d\d){0,2}$|(z|gmt|utc|:\d\d(\.\d+)? ?[+-]\d\d:?\d\d)$/i.test(text);
  Date.parse = (text) => parse(TIME_WITH_NO_ZONE.test(text) ? `${text}Z` : hasZone(text) ? text : `${text} UTC`);
  globalThis.Date = new Proxy(Date, {
    construct(Original, parts: [number | string, ...number[]]) {
      if (parts.length > 1) return new Original(UTC(...(parts as [number])));
      return Reflect.construct(Original, typeof parts[0] === 'string' ? [Date.parse(parts[0])] : parts);
    },
  });
}
