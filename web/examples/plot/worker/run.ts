import { ToolCancelled } from 'runglass';
import type { Drawing, Size } from './draw.ts';
import type { Jobs } from './jobs.ts';

const SECONDS: Record<keyof Jobs, number> = { read: 120, generate: 10, chart: 60, redraw: 60 };

export const stopped = () => new ToolCancelled('The code had started, and was ended before it changed anything.');

/** Ending the worker is what stops endless code. A job changes nothing itself, so a stop has no effect to undo. */
export function runJob<Job extends keyof Jobs>(job: Job, input: Parameters<Jobs[Job]>[0], signal: AbortSignal) {
  const worker = new Worker('main.worker.js', { type: 'module' });
  let timer: ReturnType<typeof setTimeout>;
  return new Promise<Awaited<ReturnType<Jobs[Job]>>>((resolve, reject) => {
    const fail = (message: string) => reject(new Error(message));
    timer = setTimeout(fail, SECONDS[job] * 1000, `It took more than ${SECONDS[job]} seconds, and was stopped.`);
    if (signal.aborted) reject(stopped());
    signal.addEventListener('abort', () => reject(stopped()));
    worker.onerror = (event) => fail(event.message ?? 'The worker could not start.');
    worker.onmessage = ({ data }) => ('error' in data ? fail(data.error) : resolve(data.value));
    worker.postMessage({ job, input });
  }).finally(() => {
    clearTimeout(timer);
    worker.terminate();
  });
}

/** The chart's picture at this size. It is drawn anew, and kept, if the last one had another. */
export async function drawingAt(
  chart: { spec: string; drawing: Drawing; size: Size },
  size: Size,
  signal: AbortSignal,
) {
  if (chart.size.width !== size.width || chart.size.height !== size.height) {
    Object.assign(chart, { drawing: await runJob('redraw', { spec: chart.spec, size }, signal), size });
  }
  return chart.drawing;
}
