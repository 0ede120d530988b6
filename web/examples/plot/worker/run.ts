import { ToolCancelled } from 'runglass';
import type { Jobs } from './jobs.ts';

const SECONDS: Record<keyof Jobs, number> = { read: 120, generate: 10, chart: 60 };

/** Ending the worker is what stops endless code. A job changes nothing itself, so one that is stopped never happened. */
export function runJob<Job extends keyof Jobs>(job: Job, input: Parameters<Jobs[Job]>[0], signal: AbortSignal) {
  const worker = new Worker('main.worker.js', { type: 'module' });
  let timer: ReturnType<typeof setTimeout>;
  return new Promise<Awaited<ReturnType<Jobs[Job]>>>((resolve, reject) => {
    const fail = (message: string) => reject(new Error(message));
    timer = setTimeout(fail, SECONDS[job] * 1000, `It took more than ${SECONDS[job]} seconds, and was stopped.`);
    signal.addEventListener('abort', () => reject(new ToolCancelled()));
    worker.onerror = (event) => fail(event.message ?? 'The worker could not start.');
    worker.onmessage = ({ data }) => ('error' in data ? fail(data.error) : resolve(data.value));
    worker.postMessage({ job, input });
  }).finally(() => {
    clearTimeout(timer);
    worker.terminate();
  });
}
