// A question-answering agent in the native protocol. It searches a few passages, and quotes the best.
import { type Json, objectsIn } from '../../web/server/http.ts';
import { SENTENCES } from '../../web/wasm/generated/vocabulary.ts';
import { passages } from './ask-passages.ts';
import { asksForBroader, search } from './search.ts';

const SAMPLE_USD_PER_TOKEN = 0.000005;
const QUESTION_LENGTH_MAX = 2000;
const PASSAGES_MAX = 2;
const TOPICS = passages.map(({ title }) => title);

interface Question {
  text: string;
  broad: boolean;
  /** What was said of the answer before it was cut off. */
  said?: string;
}

/** Continue and "Try a broader search" post a fixed sentence, and have the question in their history. */
function questionIn({ message, history, broad }: Json): Question {
  const entries = objectsIn(history);
  const continues = message === SENTENCES.continue;
  const asked = entries.flatMap(({ role, content }) => (role === 'user' ? [content] : []));
  if (!continues) asked.push(message);
  const answer = entries[entries.findLastIndex(({ role }) => role === 'user') + 1];
  return {
    text: asked.findLast((text) => !asksForBroader(text)) ?? asked.at(-1),
    broad: broad === true || asksForBroader(asked.at(-1)),
    said: continues ? String(answer?.content ?? '') : undefined,
  };
}

function nothingFound(broad: boolean): string {
  if (!broad) return 'The manual says nothing about that.';
  return `No passage has any of those words. The manual covers ${new Intl.ListFormat('en').format(TOPICS)}.`;
}

/** Each event is made only when the one before it has been taken. */
function* answer({
  text: question,
  broad,
  said = '',
}: Question): Generator<{ type: string } & Record<string, unknown>> {
  yield { type: 'status', text: 'Searching the manual' };
  const found = search(passages, ({ title, text }) => `${title} ${text}`, question, { broad }).slice(0, PASSAGES_MAX);
  // An empty list would have the chat offer a broader search again.
  const output = broad && found.length === 0 ? { topics: TOPICS } : found.map(({ title }) => title);
  yield { type: 'tool', name: 'search', input: { query: question, ...(broad && { broad }) }, output };
  yield { type: 'status', text: 'Writing the answer' };
  for (const [index, { title, text }] of found.entries())
    yield { type: 'citation', id: index + 1, title, passage: text };

  const quotes = found.flatMap(({ text }, index) => text.replace(/\.(?= |$)/g, ` [${index + 1}].`).split(/(?<=\]\.) /));
  const rest = quotes.filter((sentence) => !said.includes(sentence)).join(' ');
  const tokens = (found.length > 0 ? rest || 'The manual says nothing more about that.' : nothingFound(broad)).split(
    /(?<= )/,
  );
  for (const text of tokens) yield { type: 'token', text };
  const inputTokens = [question, ...found.map(({ text }) => text)].join(' ').split(' ').length;
  const usd = Number(((inputTokens + tokens.length) * SAMPLE_USD_PER_TOKEN).toFixed(6));
  yield { type: 'cost', inputTokens, outputTokens: tokens.length, usd };
  yield { type: 'done' };
}

/** Takes a session's POST, or a GET with `?q=` and, for a broad search, `&broad`. `pause` comes before each event. */
export function askRoute(pause: () => Promise<unknown>) {
  return async (request: Request): Promise<Response> => {
    const posted = request.method === 'POST' ? await request.json().catch(() => undefined) : undefined;
    const { searchParams } = new URL(request.url);
    const question = questionIn({ message: searchParams.get('q'), broad: searchParams.has('broad'), ...posted });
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
