// All that may take long. Each job has a worker to itself, and loads only the libraries that it needs.
import { type Answers, Unanswered } from '../data/doubts.ts';
import { datasetOf, tableOf } from '../data/table.ts';
import type { Size } from './draw.ts';

async function loadDraw() {
  const { draw, measureText } = await import('./draw.ts');
  measureText();
  return draw;
}

export const jobs = {
  async read({ file, answers }: { file: Blob; answers: Answers }) {
    const { readCsv } = await import('../data/csv.ts');
    try {
      return datasetOf(readCsv(new Uint8Array(await file.arrayBuffer()), answers));
    } catch (error) {
      if (error instanceof Unanswered) return error.question;
      throw error;
    }
  },
  async generate(code: string) {
    const { callSandboxed } = await import('./sandbox.ts');
    return datasetOf(tableOf(await callSandboxed(code, 'generate')));
  },
  async chart({ code, cells, size }: { code: string; cells: Blob; size: Size }) {
    const [{ callSandboxed }, draw] = await Promise.all([import('./sandbox.ts'), loadDraw()]);
    const result = await callSandboxed(code, 'chart', await cells.text());
    // Vega writes into the rows that it is given.
    const spec = JSON.stringify(result);
    return { spec, drawing: await draw(result, size) };
  },
  async redraw({ spec, size }: { spec: string; size: Size }) {
    const draw = await loadDraw();
    return draw(JSON.parse(spec), size);
  },
};

export type Jobs = typeof jobs;
