// The conversations behind traces. Each request repeats all earlier messages, so a thread's messages are stored once,
// in one log, and a trace only says which of them it had.
import { type Json, randomId } from './http.ts';
import type { Logs } from './store.ts';

export interface HistoryReference {
  log: string;
  /** The log's first record. It tells this log from one that began after it had expired. */
  first: string;
  /** Runs of records, each from its first index to just after its last. */
  spans: [number, number][];
}

function spansOf(indexes: number[]): [number, number][] {
  const spans: [number, number][] = [];
  for (const index of indexes) {
    const last = spans.at(-1);
    if (last?.[1] === index) last[1]++;
    else spans.push([index, index + 1]);
  }
  return spans;
}

export async function storeHistory(logs: Logs, log: string, messages: Json[]): Promise<HistoryReference> {
  const texts = messages.map((message) => JSON.stringify(message));
  const before = await logs.read(log, 0);
  const known = new Set(before.records);
  const news = [...new Set(texts)].filter((text) => !known.has(text));
  // With no news, the mark still keeps the log from expiring before this trace does.
  const needsMark = before.records.length === 0 || news.length === 0;
  await logs.append(log, needsMark ? [JSON.stringify(randomId()), ...news] : news);
  // Another server may have appended too, so only a second read gives the indexes.
  const records = [...before.records, ...(await logs.read(log, before.cursor)).records];
  const indexes = new Map(records.map((record, index) => [record, index]));
  return { log, first: records[0] ?? '', spans: spansOf(texts.flatMap((text) => indexes.get(text) ?? [])) };
}

/** Nothing once the log has expired. */
export async function readHistory(logs: Logs, { log, first, spans }: HistoryReference): Promise<Json[]> {
  const { records } = await logs.read(log, 0);
  if (records[0] !== first) return [];
  return spans.flatMap((span) => records.slice(...span)).map((record) => JSON.parse(record));
}
