// A question-answering agent in the native protocol. It searches a few passages, and quotes the best.
import { passages } from './ask-passages.ts';

const SAMPLE_USD_PER_TOKEN = 0.000002;
const QUESTION_LENGTH_MAX = 2000;
const FILLER = new Set('a an and are can do doe how i if in is it of on out the to what when who why with'.split(' '));

const termsOf = (text: string) =>
  (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [])
    .map((word) => word.replace(/(?<=..)(e?[ds]|ing|e)$/, ''))
    .filter((term) => !FILLER.has(term));

/** The passages that score over half of what the best does, by BM25. */
function search(question: string): typeof passages {
  const documents = passages.map(({ title, text }) => termsOf(`${title} ${text}`));
  const usualLength = documents.flat().length / documents.length;
  function weight(term: string, terms: string[]): number {
    const times = terms.filter((other) => other === term).length;
    const holders = documents.filter((document) => document.includes(term)).length;
    const rarity = Math.log(1 + (documents.length - holders + 0.5) / (holders + 0.5));
    return (rarity * times * 2.2) / (times + 1.2 * (0.25 + (0.75 * terms.length) / usualLength));
  }
  const asked = [...new Set(termsOf(question))];
  const scores = documents.map((terms) => asked.reduce((sum, term) => sum + weight(term, terms), 0));
  return passages
    .map((item, index) => ({ item, score: scores[index] as number }))
    .filter(({ score }) => score > Math.max(...scores) / 2)
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
}

/** Each event is made only when the one before it has been taken. */
function* answer(question: string): Generator<{ type: string } & Record<string, unknown>> {
  yield { type: 'status', text: 'Searching the manual' };
  const found = search(question).slice(0, 2);
  yield { type: 'tool', name: 'search', input: { query: question }, output: found.map(({ title }) => title) };
  for (const [index, { title, text }] of found.entries())
    yield { type: 'citation', id: index + 1, title, passage: text };

  const quotes = found.map(({ text }, index) => text.replace(/\.(?= |$)/g, ` [${index + 1}].`));
  const tokens = (quotes.join(' ') || 'The manual says nothing about that.').split(/(?<= )/);
  for (const text of tokens) yield { type: 'token', text };
  const inputTokens = [question, ...found.map(({ text }) => text)].join(' ').split(' ').length;
  const usd = Number(((inputTokens + tokens.length) * SAMPLE_USD_PER_TOKEN).toFixed(6));
  yield { type: 'cost', inputTokens, outputTokens: tokens.length, usd };
  yield { type: 'done' };
}

/** Takes a session's POST, or a GET with `?q=`. `pause` comes before each event. */
export function askRoute(pause: () => Promise<unknown>) {
  return async (request: Request): Promise<Response> => {
    const posted = request.method === 'POST' ? await request.json().catch(() => undefined) : undefined;
    const question = posted?.message ?? new URL(request.url).searchParams.get('q');
    if (typeof question !== 'string' || !question.trim() || question.length > QUESTION_LENGTH_MAX) {
      return new Response(`Ask a question of up to ${QUESTION_LENGTH_MAX} characters, as ?q= or as message.\n`, {
        status: 400,
      });
    }
    const events = answer(question);
    let sequence = 0;
    const source: UnderlyingDefaultSource<Uint8Array> = {
      async pull(controller) {
        await pause();
        const { done, value } = events.next();
        if (done) return controller.close();
        const event = { ...value, sequence: ++sequence, timestamp: new Date().toISOString() };
        controller.enqueue(new TextEncoder().encode(`data: ${JSON.stringify(event)}\n\n`));
      },
      cancel: () => void events.return(undefined),
    };
    return new Response(new ReadableStream(source, { highWaterMark: 0 }), {
      headers: { 'content-type': 'text/event-stream', 'cache-control': 'no-store' },
    });
  };
}
