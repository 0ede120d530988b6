// Both ends of the calls from a page to the tokenizer in its worker.
import { createTokenizer, type Shiki, type Tokenizer } from './tokenizer.ts';

export const WORKER_NAME = 'runglass-highlight';
/** Long enough to cost nothing, and short enough that a long block does not hold up the one being written. */
const SLICE_MS = 50;

type Call = [id: number, method: keyof Tokenizer | 'start', ...values: unknown[]];
type Reply = [id: number, isResult: boolean, value: unknown];

/** Runs in the worker. `addresses` are where the page's import map has Shiki, since a worker has no such map. */
export function answerCalls(loadShiki: (addresses: string[]) => Promise<Shiki>): void {
  let tokenizer: Tokenizer;
  async function start(addresses: string[]): Promise<void> {
    tokenizer = createTokenizer(await loadShiki(addresses), SLICE_MS);
  }
  addEventListener('message', async ({ data: [id, method, ...values] }: MessageEvent<Call>) => {
    try {
      const result = await Reflect.apply(method === 'start' ? start : tokenizer[method], undefined, values);
      postMessage([id, true, result] satisfies Reply);
    } catch (error) {
      postMessage([id, false, error] satisfies Reply);
    }
  });
}

/** Runs in the page. It rejects, and ends the worker, if that cannot load. */
export async function connect(worker: Worker, addresses: string[]): Promise<Tokenizer> {
  const waiting = new Map<number, { resolve(value: never): void; reject(error: unknown): void }>();
  let calls = 0;
  const caller =
    (method: Call[1]) =>
    (...values: unknown[]) =>
      new Promise<never>((resolve, reject) => {
        worker.postMessage([++calls, method, ...values] satisfies Call);
        waiting.set(calls, { resolve, reject });
      });
  worker.onmessage = ({ data: [id, isResult, value] }: MessageEvent<Reply>) => {
    waiting.get(id)?.[isResult ? 'resolve' : 'reject'](value as never);
    waiting.delete(id);
  };
  worker.onerror = (event) => {
    // The page's own handler for errors has no use for this one.
    event.preventDefault();
    for (const { reject } of waiting.values()) reject(event);
  };
  await caller('start')(addresses).catch((error) => {
    worker.terminate();
    throw error;
  });
  return { load: caller('load'), colour: caller('colour'), forget: caller('forget') };
}
