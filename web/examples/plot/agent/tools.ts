// The agent's three tools. All run in the page.
import { type Tool, ToolCancelled } from 'runglass';
import { z } from 'zod';
import { runJob } from '../worker/run.ts';
import { describe, type Workspace } from '../workspace.ts';

// The page's policy forbids eval.
z.config({ jitless: true });

export const question = z.object({ reason: z.string().describe('One sentence: what data is needed') });
const mock = z.object({ name: z.string(), code: z.string() });
const chart = z.object({ description: z.string().describe('For people who cannot see it'), code: z.string() });

export const instructions = `You build one chart with the user, through tools. You see a summary of the data, never its rows.
With no data, call ask_for_data, unless the user asked for mock data. Follow the style guide that comes with each message.
A message may carry a picture of the plot, or of a region that the user selected: "this" then means what is in that region.
Code is plain, synchronous JavaScript, with no imports, page, network or Intl. Answer in a sentence or two.`;

export function createTools(workspace: Workspace): Record<string, Tool> {
  const { data, plots } = workspace;
  const mockData: Tool<z.infer<typeof mock>> = {
    description: 'Makes up the data. `code` defines function generate(), which returns an array of flat row objects.',
    risk: 'reversible',
    input: mock,
    async run({ name, code }, { signal, toolCallId }) {
      const dataset = { ...(await runJob('generate', code, signal)), name: `${name} (mock)` };
      data.add(toolCallId, dataset);
      return describe(dataset);
    },
    undo: (_input, _output, { toolCallId }) => data.remove(toolCallId),
  };
  const updateChart: Tool<z.infer<typeof chart>> = {
    description:
      'Replaces the chart. `code` defines function chart(rows), which returns a whole Vega-Lite spec with its data in ' +
      'data.values and no URL. Dates are ISO strings, and missing values null. Aggregate large data in the code.',
    risk: 'reversible',
    input: chart,
    async run({ description, code }, { signal, toolCallId }) {
      const cells = data.latest()?.cells;
      if (!cells) throw new Error('There is no data yet. Call ask_for_data or mock_data first.');
      const drawn = await runJob('chart', { code, cells }, signal);
      // As an image, an SVG runs no script and loads nothing.
      const image = new Image();
      image.src = URL.createObjectURL(new Blob([drawn.svg], { type: 'image/svg+xml' }));
      await image.decode();
      if (signal.aborted) throw new ToolCancelled();
      plots.add(toolCallId, { ...drawn, image, description });
      return { shown: true, parts: drawn.parts.map(({ name }) => name) };
    },
    undo: (_input, _output, { toolCallId }) => plots.remove(toolCallId),
  };
  return {
    ask_for_data: {
      description: 'Asks the user to upload a CSV file or choose mock data.',
      risk: 'read',
      input: question,
    },
    mock_data: mockData,
    update_chart: updateChart,
  };
}
