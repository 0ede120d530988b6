import { type ComponentType, type FunctionComponent, useEffect, useMemo, useState } from 'react';
import type { Schema } from '../../session/options.ts';
import type { DataPart, ToolPart } from '../../session/snapshot.ts';
import { wouldMislead } from '../../views/dom/thread/arguments.ts';
import { PlainCard, type SlotProps } from './portals.tsx';

type OutputOf<Definition> = Definition extends { output: Schema<infer Output> }
  ? Output
  : Definition extends { run(...args: never[]): infer Result }
    ? Awaited<Result>
    : unknown;

export interface ToolProps<Input, Output = unknown> extends SlotProps<ToolPart> {
  /** Passed by the tool's schema. */
  input: Input;
  /** Present once the call has completed. The tool's `output` schema types and checks it, or else its `run` types it. */
  output: Output | undefined;
}

/** Undefined while there is no schema, or it has yet to answer. */
function useVerdict<Value>(schema: Schema<Value> | undefined, value: unknown) {
  const verdict = useMemo(() => schema?.['~standard'].validate(value), [schema, value]);
  const [awaited, setAwaited] = useState<{ of: unknown; result: Awaited<typeof verdict> }>();
  useEffect(() => {
    if (verdict instanceof Promise) void verdict.then((result) => setAwaited({ of: verdict, result }));
  }, [verdict]);
  const settled = awaited?.of === verdict ? awaited?.result : undefined;
  return verdict instanceof Promise ? settled : verdict;
}

/** A component for the `tools`, `toolCards` or `approvals` prop, typed by a tool's schema. A model's bad input never reaches it. */
export function toolComponent<Input, Definition>(
  tool: Definition & { input: Schema<Input>; output?: Schema },
  Content: ComponentType<ToolProps<Input, OutputOf<Definition>>>,
  /** With `growing`, the arguments also show as they arrive, whenever the schema passes them. */
  { growing = false } = {},
): FunctionComponent<SlotProps<ToolPart>> {
  return function ValidatedTool(props) {
    const isComplete = props.part.status !== 'input_streaming';
    const verdict = useVerdict(isComplete || growing ? tool.input : undefined, props.part.input);
    const hasOutput = props.part.status === 'completed';
    const checked = useVerdict(hasOutput ? tool.output : undefined, props.part.output);
    if (verdict?.issues || checked?.issues || wouldMislead(props.part)) return isComplete && <PlainCard {...props} />;
    const output = (tool.output ? checked?.value : hasOutput ? props.part.output : undefined) as OutputOf<Definition>;
    return verdict && <Content {...props} input={verdict.value} output={output} />;
  };
}

/** A component for the `data` prop. Data that the schema refuses gets the plain card. */
export function dataComponent<Data>(
  schema: Schema<Data>,
  Content: ComponentType<SlotProps<DataPart> & { data: Data }>,
): ComponentType<SlotProps<DataPart>> {
  return function ValidatedData(props) {
    const verdict = useVerdict(schema, props.part.data);
    return verdict?.issues ? <PlainCard {...props} /> : verdict && <Content {...props} data={verdict.value} />;
  };
}
