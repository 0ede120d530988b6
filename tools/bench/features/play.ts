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
  let body: ReadableStreamDefaultController<Uint8Array> | undefined;
  const start = (controller: typeof body) => {
    body = controller;
  };
  const fetch = async () => eventStream({ start });
  const session = await open({ ...script.options, url: '/api/chat', fetch, resumeOnLoad: false });
  for (const step of steps) {
    if (typeof step === 'object' && 'type' in step) void session.dispatch(step);
    else {
      while (!body) await frame();
      if (step === 'end') body.close();
      else if (step === 'cut') body.error(new TypeError('network error'));
      else body.enqueue(step);
      if (typeof step === 'string') body = undefined;
    }
    await frame();
    session.getSnapshot();
  }
  checkEnding(script, session.getSnapshot());
  return session;
}
