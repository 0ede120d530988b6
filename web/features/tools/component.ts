// Generative UI: the model picks a component and fills its props, and a schema stands between the two.

import type { Schema } from '../../session/options.ts';
import type { DataPart, ToolPart } from '../../session/snapshot.ts';
import { type Child, fill, whenChanged } from '../../views/dom/base/elements.ts';
import { report, type Slot, type SlotContext } from '../../views/dom/base/slot.ts';
import { wouldMislead } from '../../views/dom/thread/arguments.ts';

export interface ComponentOptions {
  /** Also shows a call's arguments as they arrive, whenever the schema passes them. */
  growing?: boolean;
}

/** A slot for `tools`, `approvals` or `data`. `render` is called anew when the props, status or output change. */
export function component<Props, Part extends ToolPart | DataPart = ToolPart>(
  schema: Schema<Props>,
  render: (props: Props, context: { part: Part } & Pick<SlotContext, 'dispatch'>) => Child,
  { growing = false }: ComponentOptions = {},
): Slot<Part> {
  return (host, { dispatch, showPlain }) => {
    let part: Part;
    let draws = 0;

    function show(content: Child, isPlain = false): void {
      fill(host, content);
      showPlain?.(isPlain);
    }

    async function draw(props: unknown, status?: string, _output?: unknown): Promise<void> {
      const turn = ++draws;
      const isWhole = status !== 'input_streaming';
      if (!isWhole && !growing) return;
      if (part.type === 'tool' && wouldMislead(part)) return show(undefined, true);
      try {
        const pending = schema['~standard'].validate(props);
        // A synchronous schema is not awaited, so that the component is drawn in this same frame.
        const verdict = pending instanceof Promise ? await pending : pending;
        if (turn !== draws) return;
        if (!verdict.issues) show(render(verdict.value, { part, dispatch }));
        else if (isWhole) show(undefined, true);
      } catch (error) {
        if (turn === draws) show(undefined, true);
        report(error);
      }
    }

    const drawChanges = whenChanged(draw);
    return {
      update(next) {
        part = next;
        if (next.type === 'data') drawChanges(next.data);
        else drawChanges(next.input, next.status, next.output);
      },
      dispose: () => void draws++,
    };
  };
}
