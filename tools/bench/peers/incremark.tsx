import { Incremark, useIncremark } from '@incremark/react';
import '@incremark/theme/styles.css';
import { useEffect } from 'react';
import { createRoot } from 'react-dom/client';
import { type News, pump, type Send, type Stage } from '../browser/adapter.ts';

const settings = { gfm: true, math: false };
// In place of its default, which highlights with Shiki.
const components = {
  code: ({ node }: { node: { value: string } }) => (
    <pre>
      <code>{node.value}</code>
    </pre>
  ),
};

export default (stage: Stage) =>
  new Promise<Send>((resolve) => {
    function Answer() {
      const incremark = useIncremark(settings);
      const { append, finalize } = incremark;
      useEffect(() => {
        const draw = ({ text, done }: News) => {
          if (text) append(text);
          if (done) finalize();
        };
        resolve(() => pump(stage, draw));
      }, [append, finalize]);
      return <Incremark incremark={incremark} components={components} showBlockStatus={false} />;
    }
    createRoot(stage.root).render(<Answer />);
  });
