// A voice writes the scripted agent's actions as the events of one protocol. The agent decides what happens, such as a
// tool call or a piece of text, and its voice returns the events that say so. There is one for each protocol.
import type { Json } from '../../../server/http.ts';
import type { RunAddress } from '../../../session/options.ts';
import type { Script, ScriptStep } from '../script.ts';

export interface RunIds extends RunAddress {
  traceId: string;
  /** A short text that differs in each run. It makes the ids of messages and calls unique. */
  tag: string;
  /** The answer that this run continues. */
  messageId?: string;
}

export interface ProposedCall {
  id: string;
  name: string;
  input: unknown;
}

/** Text as it is streamed: the event before it, the event for each piece, and the event after it. */
export interface Span {
  open: Json[];
  delta(delta: string): Json;
  close: Json[];
}

export interface Voice {
  start(): Json[];
  startStep(): Json[];
  endStep(): Json[];
  reasoning(): Span;
  text(): Span;
  subagent(agent: NonNullable<ScriptStep['subagent']>): Span | undefined;
  data(name: string, value: Json): Json[];
  source(source: NonNullable<ScriptStep['sources']>[number]): Json[];
  call(call: ProposedCall): Span;
  askApproval(call: ProposedCall): Json[];
  preliminary(toolCallId: string, output: unknown): Json[];
  result(toolCallId: string, output: unknown): Json[];
  failure(toolCallId: string, error: string): Json[];
  denial(toolCallId: string): Json[];
  finish(usage: Script['usage']): Json[];
}
