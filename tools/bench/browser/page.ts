// The driver inside the page: a fake fetch, pacing, scrolling to the bottom, and finding the end.
import { eventStream, toChunks } from '../chunks.ts';
import { watchWasmMemory } from '../wasm-memory.ts';
import { END, type Mount, type Send, type Stage } from './adapter.ts';

export interface Job {
  events: string[];
  /** Without it, all the bytes come at once. */
  eventsPerFrame?: number;
  /** Chunks then come by the clock, and not one a frame. */
  chunksPerSecond?: number;
  messages: Stage['messages'];
  stored?: Stage['stored'];
  /** The run goes on until the last code block has colours, or the last formula is set. */
  awaits?: keyof typeof isShown;
}

const SETTLING_FRAMES = 3;
const TAIL_LENGTH = 600;

const scroller = document.getElementById('scroller') as HTMLElement;
const follow = new ResizeObserver(() => {
  scroller.scrollTop = 1e9;
});
const nextFrame = () => new Promise(requestAnimationFrame);

let stage: Stage;
let send: Send;
let awaits: Job['awaits'];
let chunks: Uint8Array[];
let chunksDue: () => number;
let stream: ReadableStreamDefaultController<Uint8Array> | undefined;

// Bytes arrive in a task of their own after each frame, as they do from a network.
const network = new MessageChannel();
network.port1.onmessage = () => {
  if (!stream || chunks.length === 0) return;
  for (const chunk of chunks.splice(0, chunksDue())) stream.enqueue(chunk);
  if (chunks.length === 0) stream.close();
};

function byTheClock(perSecond: number): () => number {
  const total = chunks.length;
  let start: number | undefined;
  return () => {
    start ??= performance.now();
    return Math.ceil(((performance.now() - start) / 1000) * perSecond) - (total - chunks.length);
  };
}

function lastText(): string {
  const walker = document.createTreeWalker(
    stage.root.firstElementChild?.shadowRoot?.querySelector('.rg-thread') ?? stage.root,
    NodeFilter.SHOW_TEXT,
  );
  while (walker.currentNode.lastChild) walker.currentNode = walker.currentNode.lastChild;
  let text = walker.currentNode.nodeValue ?? '';
  while (text.length < TAIL_LENGTH && walker.previousNode()) text = walker.currentNode.nodeValue + text;
  return text;
}

const isShown = {
  colours() {
    const walker = document.createTreeWalker(
      [...stage.root.querySelectorAll('pre')].at(-1) as Node,
      NodeFilter.SHOW_TEXT,
    );
    while (walker.currentNode.lastChild) walker.currentNode = walker.currentNode.lastChild;
    const colours = new Set<string>();
    for (let length = 0; length < TAIL_LENGTH && colours.size < 2 && walker.previousNode(); ) {
      length += (walker.currentNode as Text).length;
      colours.add(getComputedStyle(walker.currentNode.parentElement as Element).color);
    }
    return colours.size > 1;
  },
  formulas: () => Boolean([...stage.root.querySelectorAll('.math, .katex')].at(-1)?.querySelector('math')),
};

const isDrawn = () => lastText().includes(END) && (!awaits || isShown[awaits]());

const driver = {
  wasmBytes: watchWasmMemory(),

  /** Takes a `Job` as JSON, because Playwright's own serializer is slow on long arrays. */
  load(json: string): void {
    const job: Job = JSON.parse(json);
    const { events, eventsPerFrame, chunksPerSecond, messages, stored } = job;
    awaits = job.awaits;
    chunks = toChunks(events, eventsPerFrame);
    chunksDue = chunksPerSecond ? byTheClock(chunksPerSecond) : () => (eventsPerFrame ? 1 : chunks.length);
    stream = undefined;
    const start = (controller: typeof stream) => {
      stream = controller;
    };
    stage = { root: document.createElement('main'), messages, stored, fetch: async () => eventStream({ start }) };
    scroller.replaceChildren(stage.root);
    follow.disconnect();
    follow.observe(stage.root);
  },

  keep: async (adapter: string): Promise<void> => (await import(adapter)).keep?.(stage),

  /** Resolves once the last of the earlier messages has been painted. */
  async open(adapter: string): Promise<void> {
    const mount: Mount = (await import(adapter)).default;
    console.timeStamp('frame');
    send = await mount(stage);
    do {
      await nextFrame();
      console.timeStamp('frame');
    } while (!isDrawn());
    await scheduler.yield();
  },

  async mount(adapter: string): Promise<void> {
    const mount: Mount = (await import(adapter)).default;
    send = await mount(stage);
    for (let frame = 0; frame < SETTLING_FRAMES; frame++) await nextFrame();
  },

  /** Gives whether the whole answer was drawn in time. */
  run: (limitMs: number) =>
    new Promise<boolean>((resolve, reject) => {
      const deadline = performance.now() + limitMs;
      let hasEnded = false;
      let settled = 0;
      const tick = () => {
        console.timeStamp('frame');
        if (hasEnded && (settled > 0 || isDrawn())) settled++;
        if (settled > SETTLING_FRAMES || performance.now() > deadline) return resolve(settled > 0);
        requestAnimationFrame(tick);
        network.port2.postMessage(0);
      };
      requestAnimationFrame(tick);
      console.timeStamp('frame');
      send().then(() => {
        hasEnded = true;
      }, reject);
    }),
};

declare global {
  var bench: typeof driver;
}
globalThis.bench = driver;
