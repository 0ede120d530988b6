// How the cost of a tool's arguments grows, when the partial object is read after every chunk.
import { createReducer } from 'runglass';
import { toChunks } from '../chunks.ts';
import { toolStream } from '../streams.ts';
import { cpuTime, goal, printTable } from '../suite.ts';

const EVENTS_PER_CHUNK = 128;

async function time(kilobytes: number) {
  const chunks = toChunks(toolStream(kilobytes * 1000, 'Done.'), EVENTS_PER_CHUNK);
  const cpu = await cpuTime(() => {
    const reducer = createReducer();
    for (const chunk of chunks) {
      reducer.feed(chunk);
      reducer.getSnapshot();
    }
    reducer.dispose();
  }, 3);
  return { KB: kilobytes, CPU: cpu, 'Microseconds a KB': (cpu / kilobytes) * 1000 };
}

export async function toolArguments(): Promise<void> {
  const [small, usual, large] = [await time(20), await time(200), await time(2000)];
  printTable('Tool arguments in Node', [small, usual, large]);
  goal('Tool arguments: cost of a KB at 2 MB x at 20 KB', large.CPU / 100 / small.CPU, 'at most', 1.5);
}
