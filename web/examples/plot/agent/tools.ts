// The agent's tools. All run in the page.
import type { Tool } from 'runglass';
import { z } from 'zod';
import type { ChartRecord } from '../branch.ts';
import { newId } from '../shelf.ts';
import type { Drawing, Size } from '../worker/draw.ts';
import { drawingAt, runJob, stopped } from '../worker/run.ts';
import { describe, type Workspace } from '../workspace.ts';

// The page's policy forbids eval.
z.config({ jitless: true });

const LABELS_MAX = 60;

export const question = z.object({ reason: z.string().describe('One sentence: what data is needed') });
const mock = z.object({ name: z.string(), code: z.string() });
const chart = z.object({ description: z.string().describe('For people who cannot see it'), code: z.string() });

export const instructions = `You build one chart with the user, through tools. You see a summary of the data, never its rows.
With no data, call ask_for_data, unless the user asked for mock data. Follow the style guide that comes with each message.
A message may carry a picture of the plot, or of a region that the user selected: "this" then means what is in that region.
Code is plain, synchronous JavaScript, with no imports, page, network or Intl. A null is missing: never count it as zero.
Do not start an axis of years at zero. Report only what a tool's result confirms. Answer in a sentence or two.`;

/** The names that the picture shows on its axes and in its legend, by field. */
export function labelsIn({ shapes }: Drawing): Record<string, string[]> {
  const labels = new Map<string, Set<string>>();
  for (const [field, value] of shapes.flatMap(({ values = {} }) => Object.entries(values))) {
    if (typeof value === 'string') labels.set(field, (labels.get(field) ?? new Set<string>()).add(value));
  }
  return Object.fromEntries(
    [...labels].flatMap(([field, names]) => (names.size > LABELS_MAX ? [] : [[field, [...names]]])),
  );
}

/** The workspace follows the thread, so the mark that Undo leaves on a call is all that it takes. */
const undo = () => {};

export function createTools(workspace: Workspace, room: () => Size): Record<string, Tool> {
  const useFile: Tool = {
    description: 'Goes back from mock data to the file that the user uploaded last.',
    risk: 'reversible',
    labels: { running: 'Opening your file', done: 'Opened your file' },
    input: z.object({}),
    async run() {
      const file = await workspace.file();
      if (!file) throw new Error('No file has been uploaded yet.');
      return describe(file);
    },
  };
  const mockData: Tool<z.infer<typeof mock>> = {
    description: 'Makes up the data. `code` defines function generate(), which returns an array of flat row objects.',
    risk: 'reversible',
    labels: { running: 'Making up data', done: 'Made up data' },
    input: mock,
    async run({ name, code }, { signal }) {
      const dataset = await workspace.addData(await runJob('generate', code, signal), `${name} (mock)`);
      if (signal.aborted) throw stopped();
      return describe(dataset);
    },
    undo,
  };
  const updateChart: Tool<z.infer<typeof chart>> = {
    description:
      'Replaces the chart. `code` defines function chart(rows), which returns a whole Vega-Lite spec with its data in ' +
      'data.values and no URL. Dates are ISO strings, and missing values null. Aggregate large data in the code. ' +
      'The page sets the size.',
    risk: 'reversible',
    labels: { running: 'Drawing', done: 'Drew' },
    input: chart,
    async run({ description, code }, { signal, keepForView }) {
      const { data, chart: last } = await workspace.inUse();
      if (!data) throw new Error('There is no data. Call ask_for_data, use_file or mock_data first.');
      const [id, size] = [newId('chart'), room()];
      const { spec, drawing } = await runJob('chart', { code, cells: data.cells, size }, signal);
      const changed = last?.dataId !== data.id || (await drawingAt(last, size, signal)).svg !== drawing.svg;
      if (changed)
        await workspace.addChart({ id, spec, drawing, size, description, dataId: data.id, dataName: data.name });
      if (signal.aborted) throw stopped();
      // A step that changed nothing is no new chart, so Undo stays with the step that drew this one.
      if (changed) keepForView?.({ chartId: id, dataId: data.id } satisfies ChartRecord);
      const parts = [...new Set(drawing.shapes.map(({ kind }) => kind))];
      return { shown: true, changed, parts, labels: labelsIn(drawing), warning: drawing.warning };
    },
    undo,
  };
  return {
    ask_for_data: {
      description: 'Asks the user to upload a CSV file or choose mock data.',
      risk: 'read',
      input: question,
    },
    use_file: useFile,
    mock_data: mockData,
    update_chart: updateChart,
  };
}
