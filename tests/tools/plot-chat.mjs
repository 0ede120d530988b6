// A chat with the Plot Agent's script, with no browser: its code runs in Node, and Vega draws what that returns.
import { runInThisContext } from 'node:vm';
import { labelsIn } from '../../web/examples/plot/agent/tools.ts';
import { readCsv } from '../../web/examples/plot/data/csv.ts';
import { datasetOf, tableOf } from '../../web/examples/plot/data/table.ts';
import { reply } from '../../web/examples/plot/script/reply.ts';
import { shapesUnder } from '../../web/examples/plot/view/selection.ts';
import { draw } from '../../web/examples/plot/worker/draw.ts';

const run = (code, name, rows) =>
  JSON.parse(JSON.stringify(runInThisContext(`(rows) => { ${code}; return ${name}(rows) }`)(rows)));
const rowsOf = ({ columns }) =>
  columns[0].values.map((_, index) => Object.fromEntries(columns.map(({ name, values }) => [name, values[index]])));

export function plotChat(csv, { answers, size = { width: 680, height: 440 } } = {}) {
  const file = { id: 'file', name: 'sales.csv', table: readCsv(Buffer.from(csv), answers) };
  const messages = [];
  let data = file;
  const summary = () => ({ id: data.id, name: data.name, ...datasetOf(data.table).summary });

  const tools = {
    mock_data({ code }) {
      data = { id: 'mock', name: 'Mock', table: tableOf(run(code, 'generate')) };
      return summary();
    },
    use_file() {
      data = file;
      return summary();
    },
    async update_chart({ code }) {
      const spec = run(code, 'chart', rowsOf(data.table));
      const points = spec.data.values.map(({ x, series, y }) => [x, series, y]);
      const drawing = await draw(spec, size);
      const changed = drawing.svg !== chat.svg;
      Object.assign(chat, drawing, { points });
      return { shown: true, changed, labels: labelsIn(drawing) };
    },
  };

  const chat = {
    /** Gives the agent's words. `box` is a selection on the chart, in pixels. */
    async say(text, box) {
      const contains = box && shapesUnder(chat.shapes, box).map(({ kind, values }) => ({ kind, values }));
      const context = Object.entries({ 'Data summary': summary(), ...(box && { Selection: { contains } }) });
      const blocks = context.map(([label, value]) => ({ text: `[Page context: ${label}]\n${JSON.stringify(value)}` }));
      messages.push({ role: 'user', content: [{ text }, ...blocks] });
      for (;;) {
        const { text: words, call: [name, input] = [] } = reply(messages);
        if (!name) return words;
        const id = `call_${messages.length}`;
        const content = await Promise.resolve(input).then(tools[name]).then(JSON.stringify, String);
        messages.push({
          role: 'assistant',
          content: null,
          tool_calls: [{ id, function: { name, arguments: JSON.stringify(input) } }],
        });
        messages.push({ role: 'tool', tool_call_id: id, content });
      }
    },
    /** The texts that can be seen in a part of the picture, such as `axis-label`. */
    texts(role) {
      const groups = chat.svg.matchAll(new RegExp(`class="[^"]*role-${role}"[^>]*>(.*?)</g>`, 'gs'));
      const texts = [...groups].flatMap(([, group]) => [...group.matchAll(/<text([^>]*)>(?:<tspan>)?([^<]*)/g)]);
      return texts.filter(([, attributes]) => !attributes.includes(' opacity="0"')).map(([, , text]) => text);
    },
  };
  return chat;
}
