import { type Jobs, jobs } from './worker/jobs.ts';
import { liveInUtc } from './worker/utc.ts';

liveInUtc();

addEventListener('message', ({ data: { job, input } }: MessageEvent<{ job: keyof Jobs; input: never }>) =>
  jobs[job](input).then(
    (value) => postMessage({ value }),
    (error) => postMessage({ error: String(error?.message ?? error) }),
  ),
);
