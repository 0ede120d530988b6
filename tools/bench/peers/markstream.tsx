import MarkdownRender from 'markstream-react';
import 'markstream-react/index.css';
import { createRoot } from 'react-dom/client';
import { pump, type Stage } from '../browser/adapter.ts';

// With its default deferred rendering it does not always draw the answer's end, and it is slower.
const settings = {
  fade: false,
  smoothStreaming: false,
  renderCodeBlocksAsPre: true,
  deferNodesUntilVisible: false,
  batchRendering: false,
  maxLiveNodes: 0,
};

export default function mount(stage: Stage) {
  const root = createRoot(stage.root);
  let answer = '';
  return () =>
    pump(stage, ({ text, done }) => {
      answer += text;
      root.render(<MarkdownRender content={answer} final={done} {...settings} />);
    });
}
