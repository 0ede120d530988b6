// A chat page that opens one thread, and times that until the thread's last message is drawn on the screen.
import 'runglass/styles.css';
import 'runglass/threads.css';
import { createThreads, mountThreads } from 'runglass/threads';

const frame = () => new Promise((resolve) => requestAnimationFrame(resolve));

async function open(threadId: string): Promise<number> {
  const threads = createThreads({ server: '/api/chat', threadId: 'empty' });
  mountThreads(document.body, threads);
  await threads.ready;
  await frame();
  const start = performance.now();
  const id = (await threads.open(threadId))?.getSnapshot().messages.at(-1)?.id;
  function isShown(): boolean {
    const box = document.querySelector(`[data-id="${id}"]`)?.getBoundingClientRect();
    return box !== undefined && box.height > 0 && box.top < innerHeight && box.bottom > 0;
  }
  do await frame();
  while (!isShown());
  // A task that is queued in a frame runs after its paint.
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - start;
}

Object.assign(globalThis, { openThread: open });
