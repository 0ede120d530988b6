// All that may take long. Each job has a worker to itself, and loads only the libraries that it needs.
import { columnsOf, datasetOf } from '../data/table.ts';

export const jobs = {
  async read(file: Blob) {
    const { readCsv } = await import('../data/csv.ts');
    return datasetOf(readCsv(await file.arrayBuffer()));
  },
  async generate(code: string) {
    const { callSandboxed } = await import('./sandbox.ts');
    return datasetOf(columnsOf(await callSandboxed(code, 'generate')));
  },
  async chart({ code, cells }: { code: string; cells: Blob }) {
    const [{ callSandboxed }, { draw }] = await Promise.all([import('./sandbox.ts'), import('./draw.ts')]);
    return draw(await callSandboxed(code, 'chart', await cells.text()));
  },
};

export type Jobs = typeof jobs;
