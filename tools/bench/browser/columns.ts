// The columns that the tables of streamed runs share.
import type { Contender } from './contenders.ts';
import type { Streamed } from './measure.ts';

export const nameOf = (who: Contender, { finished }: Streamed) => (finished ? who : `${who} (did not finish)`);

/** Where a run's time went. */
export const timingColumns = (run: Streamed) => ({
  Process: run.process,
  Script: run.script,
  GC: run.gc,
  Style: run.style,
  Layout: run.layout,
  Paint: run.paint,
  'Worst frame': run.worstFrame,
});
