// Calls the page's own functions, and never with input that their schema refuses.
import type { Tool, ToolContext } from './options.ts';

interface Call {
  input: unknown;
  output?: unknown;
}

export async function withValidInput(tool: Tool, input: unknown, use: (input: unknown) => unknown): Promise<unknown> {
  const pending = tool.input ? tool.input['~standard'].validate(input) : { value: input };
  // Awaiting a check that is already done would let a Stop slip in between "running" and the run.
  const checked = pending instanceof Promise ? await pending : pending;
  if (!checked.issues) return use(checked.value);
  const issues = checked.issues.map(({ message, path = [] }) =>
    [...path.map((step) => String(Object(step).key ?? step)), message].join(': '),
  );
  throw new Error(`The tool never ran, as its input is not valid. ${issues.join('; ')}`);
}

export function runTool(tool: Tool, call: Call, context: ToolContext): Promise<unknown> {
  return withValidInput(tool, call.input, (input) => {
    context.signal.throwIfAborted();
    return tool.run?.(input, context);
  });
}

export async function undoTool(tool: Tool, call: Call, context: ToolContext): Promise<void> {
  await withValidInput(tool, call.input, (input) => tool.undo?.(input, call.output, context));
}
