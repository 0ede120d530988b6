// A question-answering agent in the native protocol. It searches a few passages, and quotes the best.
import { type Json, objectsIn } from '../../web/server/http.ts';
import { SENTENCES } from '../../web/wasm/generated/vocabulary.ts';
import { passages } from './ask-passages.ts';
import { search } from './search.ts';

const SAMPLE_USD_PER_TOKEN = 0.000002;
const QUESTION_LENGTH_MAX = 2000;
const PASSAGES_MAX = 2;

interface Question {
  text: string;
  /** What was said of the answer before it was cut off. */
  said?: string;
}

/** A session that continues an answer posts a fixed sentence, and has the question in its history. */
function questionIn({ message, history }: Json): Question {
  if (message !== SENTENCES.continue) return { text: message };
  const entries = objectsIn(history);
  const at = entries.findLastIndex(({ role }) => role === 'user');
  return { text: entries[at]?.content, said: String(entries[at + 1]?.content ?? '') };
}

/** Each event is made only when the one before it has been taken. */
function* answer({ text: question, said = '' }: Question): Generator<{ type: string } & Record<string, unknown>> {
  yield { type: 'status', text: 'Searching the manual' };
  const found = search(passages, ({ title, text }) => `${title} ${text}`, question).slice(0, PASSAGES_MAX);
  yield { type: 'tool', name: 'search', input: { query: question }, output: found.map(({ title }) => title) };
  yield { type: 'status', text: 'Writing the answer' };
  for (const [index, { title, text }] of found.entries())
    yield { type: 'citation', id: index + 1, title, passage: text };

  const quotes = found.flatMap(({ text }, index) => text.replace(/\.(?= |$)/g, ` [${index + 1}].`).split(/(?<=\]\.) /));
  const rest = quotes.filter((sentence) => !said.includes(sentence)).join(' ');
  const tokens = (rest || `The manual says nothing ${said && found.length > 0 ? 'more ' : ''}about that.`).split(
    /(?<= )/,
  );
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
    const question = questionIn({ message: new URL(request.url).searchParams.get('q'), ...posted });
    if (typeof question.text !== 'string' || !question.text.trim() || question.text.length > QUESTION_LENGTH_MAX) {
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
