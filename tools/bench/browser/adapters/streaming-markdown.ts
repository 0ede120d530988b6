import * as smd from 'streaming-markdown';
import { pump, type Stage } from '../adapter.ts';

export default function mount(stage: Stage) {
  const parser = smd.parser(smd.default_renderer(stage.root));
  return () =>
    pump(stage, ({ text, done }) => {
      smd.parser_write(parser, text);
      if (done) smd.parser_end(parser);
    });
}
