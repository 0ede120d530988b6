// What the user and the agent work on together: the data and the chart of the branch that the chat shows.
import type { Message } from 'runglass';
import { branchOf } from './branch.ts';
import type { Dataset } from './data/table.ts';
import { newId, type Shelf } from './shelf.ts';
import type { Drawing, Size } from './worker/draw.ts';

export type NamedDataset = Dataset & { id: string; name: string };

export interface Chart {
  id: string;
  spec: string;
  description: string;
  dataId: string;
  dataName: string;
  /** The picture, at the size that it was last drawn for. */
  drawing: Drawing;
  size: Size;
}

/** The latest file. While it is new, the agent has yet to hear of it, and it shows on every branch. */
interface Upload {
  id: string;
  isNew: boolean;
}

export interface Shown {
  data?: NamedDataset;
  chart?: Chart;
  file?: NamedDataset;
  /** The branch names something that the browser no longer has. */
  isLost?: boolean;
}

const UPLOAD = 'upload';

export function createWorkspace(shelf: Shelf, messages: () => readonly Message[]) {
  const listeners = new Set<() => void>();
  let shown: Shown = {};
  let latestLook = 0;

  const find = async <Value>(id?: string) => (id ? shelf.get<Value>(id) : undefined);
  const file = async () => find<NamedDataset>((await find<Upload>(UPLOAD))?.id);

  async function refresh(): Promise<void> {
    const look = ++latestLook;
    const { dataId, chartId } = branchOf(messages());
    const upload = await find<Upload>(UPLOAD);
    if (upload?.isNew && upload.id === dataId) void shelf.put(UPLOAD, { ...upload, isNew: false });
    const data = await find<NamedDataset>(upload?.isNew ? upload.id : (dataId ?? upload?.id));
    const chart = await find<Chart>(chartId);
    const next: Shown = { data, chart, file: await file(), isLost: Boolean((dataId && !data) || (chartId && !chart)) };
    const isSame = Object.entries(next).every(([key, value]) => shown[key as keyof Shown] === value);
    if (look !== latestLook || isSame) return;
    shown = next;
    for (const listener of listeners) listener();
  }

  async function addData(dataset: Dataset, name: string): Promise<NamedDataset> {
    const named = { ...dataset, name, id: newId('data') };
    await shelf.put(named.id, named);
    return named;
  }

  return {
    refresh,
    file,
    addData,
    shown: () => shown,
    subscribe(listener: () => void): () => void {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    /** What a tool works on. A file that the agent has not heard of yet is not among it. */
    async inUse(): Promise<Shown> {
      const { dataId, chartId } = branchOf(messages());
      return { data: await find(dataId), chart: await find(chartId) };
    },
    addChart: (chart: Chart) => shelf.put(chart.id, chart),
    async addFile(dataset: Dataset, name: string): Promise<NamedDataset> {
      const named = await addData(dataset, name);
      await shelf.put(UPLOAD, { id: named.id, isNew: true });
      await refresh();
      return named;
    },
  };
}

export type Workspace = ReturnType<typeof createWorkspace>;

export const describe = ({ id, name, summary }: NamedDataset) => ({ id, name, ...summary });
