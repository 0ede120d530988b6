// Where the main thread's time went. It comes from a trace, as CDP's ScriptDuration leaves out microtasks.

export interface Breakdown {
  script: number;
  gc: number;
  style: number;
  layout: number;
  paint: number;
  worstFrame: number;
  longFrames: number;
}

/** Times are microseconds. Those that start with `t` are the thread's CPU time. */
interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  ts: number;
  dur: number;
  tts: number;
  tdur?: number;
  args: { data?: { message?: string } };
}

const LONG_FRAME_MS = 50;

const KINDS: Record<string, keyof Breakdown> = {
  FunctionCall: 'script',
  RunMicrotasks: 'script',
  EvaluateScript: 'script',
  MinorGC: 'gc',
  MajorGC: 'gc',
  UpdateLayoutTree: 'style',
  Layout: 'layout',
  PrePaint: 'paint',
  Paint: 'paint',
  Layerize: 'paint',
  Commit: 'paint',
};

export const TRACE_CATEGORIES = ['-*', 'devtools.timeline', 'v8.execute'];

export function breakDown(trace: Buffer): Breakdown {
  const all: TraceEvent[] = JSON.parse(trace.toString()).traceEvents;
  all.sort((a, b) => a.ts - b.ts || b.dur - a.dur);
  const frames = all.filter(({ name, args }) => name === 'TimeStamp' && args.data?.message === 'frame');
  const frameTimes = frames.map(({ tts }, index) => (tts - (frames[index - 1]?.tts ?? tts)) / 1000);
  const [worstFrame, longFrames] = [Math.max(...frameTimes), frameTimes.filter((ms) => ms > LONG_FRAME_MS).length];
  const times = { script: 0, gc: 0, style: 0, layout: 0, paint: 0, worstFrame, longFrames };

  let open: { kind: keyof Breakdown; end: number }[] = [];
  for (const { name, pid, tid, ts, dur, tdur } of all) {
    const kind = KINDS[name];
    if (!kind || !tdur || pid !== frames[0]?.pid || tid !== frames[0].tid) continue;
    // Work that is put off until after the last frame blocks the page too.
    times.worstFrame = Math.max(times.worstFrame, tdur / 1000);
    open = open.filter(({ end }) => end > ts);
    const outer = open.at(-1);
    if (outer) times[outer.kind] -= tdur / 1000;
    times[kind] += tdur / 1000;
    open.push({ kind, end: ts + dur });
  }
  return times;
}
