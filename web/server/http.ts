// Reads and checks requests, which may hold anything.

/** A parsed JSON object: a request's body, a message or an event. */
// biome-ignore lint/suspicious/noExplicitAny: its fields are whatever the protocol says
export type Json = Record<string, any>;

const ID_LENGTH_MAX = 256;

/** Refuses a request. Its message goes to the caller, as `{ error: { code, message } }`. */
export class HttpError extends Error {
  readonly status: number;
  readonly code: string;

  constructor(status: number, code: string, message: string) {
    super(message);
    this.status = status;
    this.code = code;
  }

  toResponse(): Response {
    return Response.json({ error: { code: this.code, message: this.message } }, { status: this.status });
  }
}

export const badRequest = (message: string) => new HttpError(400, 'bad_request', message);

export const isObject = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The objects in what should be an array of them. */
export const objectsIn = (value: unknown): Json[] => (Array.isArray(value) ? value.filter(isObject) : []);

/** A message's content, which is a string or a list of parts. */
export const textOf = (content: unknown): string =>
  typeof content === 'string'
    ? content
    : objectsIn(content)
        .flatMap((part) => (part.type === 'text' ? part.text : []))
        .join('\n\n');

export function randomId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(16).padStart(8, '0')).join('');
}

export function optionalId(source: Json, field: string): string | undefined {
  return (source[field] ?? '') === '' ? undefined : requiredId(source, field);
}

export function requiredId(source: Json, field: string): string {
  const value = source[field];
  if (typeof value === 'string' && value !== '' && value.length <= ID_LENGTH_MAX) return value;
  throw badRequest(`"${field}" must be a string of 1 to ${ID_LENGTH_MAX} characters.`);
}

export function optionalCount(source: Json, field: string): number | undefined {
  const value = source[field] ?? undefined;
  if (value === undefined || (Number.isSafeInteger(value) && value >= 0)) return value;
  throw badRequest(`"${field}" must be a whole number from 0.`);
}

export async function readJson(request: Request, bytesMax: number): Promise<Json> {
  // A page on another origin cannot send this type unasked, so it cannot act with the user's cookies.
  if (!/^application\/json\s*(;|$)/i.test(request.headers.get('content-type') ?? '')) {
    throw new HttpError(415, 'unsupported_media_type', 'Send the body with "Content-Type: application/json".');
  }
  const tooLarge = new HttpError(413, 'body_too_large', `The body is larger than ${bytesMax} bytes.`);
  if (Number(request.headers.get('content-length')) > bytesMax) throw tooLarge;

  let size = 0;
  const bounded = request.body?.pipeThrough(
    new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        size += chunk.byteLength;
        if (size > bytesMax) throw tooLarge;
        controller.enqueue(chunk);
      },
    }),
  );
  // Firefox has no Request.body. There the backend runs in the page, and the caller is that page.
  const body = await (bounded ? new Response(bounded) : request).json().catch(() => undefined);
  if (size > bytesMax) throw tooLarge;
  if (!isObject(body)) throw badRequest('The body must be a JSON object.');
  return body;
}
