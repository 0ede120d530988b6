import DOMPurify from 'dompurify';
import { marked } from 'marked';
import { pump, type Stage } from '../browser/adapter.ts';

export default function mount(stage: Stage) {
  let answer = '';
  return () =>
    pump(stage, ({ text }) => {
      answer += text;
      if (text) stage.root.innerHTML = DOMPurify.sanitize(marked.parse(answer, { async: false }));
    });
}
