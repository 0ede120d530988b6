// What the user and the agent work on together: the data and the chart, each with the versions that Undo goes back to.
import type { Dataset } from './data/table.ts';
import type { Chart } from './worker/draw.ts';
import { runJob } from './worker/run.ts';

const FILE_MB = 100;

export type NamedDataset = Dataset & { name: string };
export type Plot = Chart & { image: HTMLImageElement; description: string };

function versions<Value>(onChange: () => void) {
  const kept = new Map<string, Value>();
  return {
    latest: () => [...kept.values()].at(-1),
    /** A model may use an id again. */
    add(id: string, value: Value) {
      kept.delete(id);
      kept.set(id, value);
      onChange();
    },
    remove(id: string) {
      kept.delete(id);
      onChange();
    },
  };
}

export function createWorkspace(onChange: () => void) {
  const data = versions<NamedDataset>(onChange);
  let reading: AbortController | undefined;
  return {
    data,
    plots: versions<Plot>(onChange),
    /** A later upload takes the place of one that is still being read. */
    async upload(file: File): Promise<void> {
      if (file.size > FILE_MB * 2 ** 20) throw new Error(`The file is larger than ${FILE_MB} MB.`);
      reading?.abort();
      reading = new AbortController();
      data.add('upload', { ...(await runJob('read', file, reading.signal)), name: file.name });
    },
  };
}

export type Workspace = ReturnType<typeof createWorkspace>;

export const describe = ({ name, summary }: NamedDataset) => ({ name, ...summary });
