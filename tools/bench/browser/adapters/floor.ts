// No Markdown: text nodes that grow, one paragraph for each blank line. Tool arguments show as a count.
import { pump, type Stage } from '../adapter.ts';

export default function mount(stage: Stage) {
  function paragraph(): Text {
    const element = stage.root.appendChild(document.createElement('p'));
    element.style.whiteSpace = 'pre-wrap';
    return element.appendChild(new Text());
  }
  for (const { parts } of stage.messages) paragraph().data = parts[0]?.text ?? '';

  let node: Text | undefined;
  let counter: Text | undefined;
  let input = '';
  // A line end that may be the first half of a blank line.
  let held = '';
  return () =>
    pump(stage, ({ text, toolInput }) => {
      if (toolInput) {
        input += toolInput;
        counter ??= paragraph();
        counter.data = `${input.length} characters`;
      }
      if (!text) return;
      const pieces = (held + text).split('\n\n');
      held = pieces.at(-1)?.endsWith('\n') ? '\n' : '';
      for (const [index, piece] of pieces.entries()) {
        if (index > 0 || !node) node = paragraph();
        node.appendData(held && index === pieces.length - 1 ? piece.slice(0, -1) : piece);
      }
    });
}
