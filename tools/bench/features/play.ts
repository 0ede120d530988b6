// Plays a script against a reducer or a session, in Node or in a page.
import type { Reducer, Session, SessionOptions, Snapshot, UserAction } from 'runglass';
import { eventStream } from '../chunks.ts';
import type { Script } from './scripts.ts';

export type ReadyStep = UserAction | Uint8Array | 'end' | 'cut';

/** Turns events into bytes ahead of the measurement. */
export const readySteps = ({ steps }: Script): ReadyStep[] =>
  steps.map((step) =>
    Array.isArray(step)
      ? new TextEncoder().encode(step.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''))
      : step,
  );

/** A figure counts only if the product took the script as it was meant. */
export function checkEnding({ irregular = false }: Script, { run, diagnostics }: Snapshot): void {
  if (!['done', 'interrupted'].includes(run.status) || diagnostics.length > 0 !== irregular) {
    throw new Error(`The script ended ${run.status}: ${JSON.stringify([run.error, diagnostics[0]])}`);
  }
}

export function feedStep(reducer: Reducer, step: ReadyStep): void {
  if (step instanceof Uint8Array) reducer.feed(step);
  else if (typeof step === 'string') reducer.dispatch({ type: 'end', error: step === 'cut' ? 'Lost' : undefined });
  else reducer.dispatch(step);
}

export async function play(
  script: Script,
  steps: ReadyStep[],
  open: (options: SessionOptions) => Session | Promise<Session>,
  frame: () => Promise<unknown>,
): Promise<Session> {
  type Body = ReadableStreamDefaultController<Uint8Array>;
  const requests = new TransformStream<Body, Body>();
  const [requested, bodies] = [requests.writable.getWriter(), requests.readable.getReader()];
  const fetch = async () => eventStream({ start: (body) => void requested.write(body) });
  const session = await open({ ...script.options, url: '/api/chat', fetch, resumeOnLoad: false });
  let body: Body | undefined;
  let turn: Promise<void> | undefined;
  for (const [index, step] of steps.entries()) {
    if (typeof step === 'object' && 'type' in step) {
      // A device of a server's thread hears of a response's end a little later.
      if (steps[index - 1] === 'end') await turn;
      turn = session.dispatch(step);
    } else {
      body ??= (await bodies.read()).value as Body;
      if (step === 'end') body.close();
      else if (step === 'cut') body.error(new TypeError('network error'));
      else body.enqueue(step);
      if (typeof step === 'string') body = undefined;
    }
    await frame();
    session.getSnapshot();
  }
  await turn;
  checkEnding(script, session.getSnapshot());
  return session;
}
