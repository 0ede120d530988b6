// The console's workloads, in the browser. Each sets the page up, and gives the step that is timed.
import 'runglass/styles.css';
import 'runglass/console.css';
import { createReducer } from 'runglass';
import { createConsole, mountConsole, type OperatorConsole } from 'runglass/console';
import { codingRun, ndjson } from './console-log.ts';
import { SEED } from './text.ts';

const EVENTS = 100_000;
const encode = (text: string) => new TextEncoder().encode(text);
const chunksOf = (events: object[]) => events.map((event) => encode(ndjson([event])));

let close: (() => void) | undefined;
function freshConsole(): OperatorConsole {
  close?.();
  const runs = createConsole();
  const view = mountConsole(document.body, runs);
  close = () => {
    runs.dispose();
    view.dispose();
  };
  return runs;
}

/** With its own reducer, as a session has. */
const liveRun = (runs: OperatorConsole, run = runs.add()) =>
  createReducer({ protocol: 'native', onInput: run.onInput });

const workloads = {
  stream() {
    const log = encode(ndjson(codingRun(SEED, EVENTS)));
    return () => freshConsole().load(log);
  },

  /** Of a live run whose every event came in a chunk of its own. */
  exported() {
    const runs = freshConsole();
    const run = runs.add();
    const reducer = liveRun(runs, run);
    for (const chunk of chunksOf(codingRun(SEED, EVENTS))) reducer.feed(chunk);
    reducer.dispose();
    const log = encode(run.exportLog());
    return () => freshConsole().load(log);
  },

  scroll() {
    freshConsole().load(ndjson(codingRun(SEED, EVENTS)));
    return (frame: number) => {
      const scroller = document.querySelector('.rg-op-scroller') as HTMLElement;
      if (frame === 0) scroller.scrollIntoView();
      scroller.scrollTop -= frame % 10 ? 96 : 40_000;
    };
  },

  /** Each run gets an event in every third frame. */
  live() {
    const runs = freshConsole();
    const feeds = Array.from({ length: 200 }, (_, index) => {
      const [reducer, chunks] = [liveRun(runs), chunksOf(codingRun(SEED + index, 200))];
      return () => reducer.feed(chunks.shift() as Uint8Array);
    });
    return (frame: number) => {
      for (const [index, feed] of feeds.entries()) if ((frame + index) % 3 === 0) feed();
    };
  },
};

export type Workload = keyof typeof workloads;

const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
let step: (frame: number) => unknown;

Object.assign(globalThis, {
  prepare(name: Workload) {
    step = workloads[name]();
    return painted();
  },
  frame(index: number) {
    step(index);
    return painted();
  },
});
