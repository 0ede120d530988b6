import { type ComponentType, useEffect, useMemo, useState } from 'react';
import type { Schema } from '../session/options.ts';
import type { ToolPart } from '../session/snapshot.ts';
import type { SlotProps } from './portals.tsx';

type OutputOf<Definition> = Definition extends { run(...args: never[]): infer Result } ? Awaited<Result> : unknown;

export interface ToolProps<Input, Output = unknown> extends SlotProps<ToolPart> {
  /** Complete, and passed by the tool's schema. */
  input: Input;
  /** Present once the call has completed. It has the type that the tool's `run` returns. */
  output: Output | undefined;
}

/** Undefined until the arguments are complete and the schema has passed them. */
function useValidInput<Input>(schema: Schema<Input>, { input, status }: ToolPart) {
  const isComplete = status !== 'input_streaming';
  const verdict = useMemo(
    () => (isComplete ? schema['~standard'].validate(input) : undefined),
    [schema, input, isComplete],
  );
  const [awaited, setAwaited] = useState<{ of: unknown; result: Awaited<typeof verdict> }>();
  useEffect(() => {
    if (verdict instanceof Promise) void verdict.then((result) => setAwaited({ of: verdict, result }));
  }, [verdict]);
  const settled = awaited?.of === verdict ? awaited?.result : undefined;
  const result = verdict instanceof Promise ? settled : verdict;
  return result?.issues ? undefined : result;
}

/** A component for the `tools` or `approvals` prop, typed by a tool's schema. A model's bad input never reaches it. */
export function toolComponent<Input, Definition>(
  tool: Definition & { input: Schema<Input> },
  Content: ComponentType<ToolProps<Input, OutputOf<Definition>>>,
): ComponentType<SlotProps<ToolPart>> {
  return function ValidatedTool(props) {
    const valid = useValidInput(tool.input, props.part);
    const output = props.part.status === 'completed' ? (props.part.output as OutputOf<Definition>) : undefined;
    return valid && <Content {...props} input={valid.value} output={output} />;
  };
}
