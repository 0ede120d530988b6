// A route whose mock model works through a list of jobs, and makes each call that its prompt does not show as done.
import { convertToModelMessages, simulateReadableStream, smoothStream, stepCountIs, streamText, tool } from 'ai';
import { MockLanguageModelV4 } from 'ai/test';
import { createAgentServer, memoryStore } from 'runglass/server';
import { z } from 'zod';

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

/**
 * `jobs` are `[tool name, recipient]`. With `varies`, no two calls have the same arguments, as with a real model's
 * wording. `servers` share one store, and `effects` lists what the tools did.
 */
export function jobRoute({ jobs, varies, reusesIds, smooth, work, onRun, risks, store = memoryStore(), ...options }) {
  const effects = [];
  const prompts = [];
  const state = { isProviderDown: false };
  let made = 0;

  function nextCall(done) {
    if (done >= jobs.length) return undefined;
    const [name, to] = jobs[done];
    made++;
    return { id: reusesIds ? 'c' : `c${made}`, name, input: { to, ...(varies && { wording: made }) } };
  }

  const executeOf = (name) => async (input) => {
    const number = effects.push(`${name} ${input.to}`);
    await work?.(name);
    return `receipt ${number}`;
  };
  const inputSchema = z.object({ to: z.string(), wording: z.number().optional() });
  const tools = Object.fromEntries(
    ['send_email', 'create_ticket'].map((name) => [name, tool({ inputSchema, execute: executeOf(name) })]),
  );

  const model = new MockLanguageModelV4({
    async doStream({ prompt }) {
      if (state.isProviderDown) throw new Error('The provider is down.');
      prompts.push(prompt);
      const turn = prompt.slice(prompt.findLastIndex(({ role }) => role === 'user'));
      const results = turn.filter(({ role }) => role === 'tool').flatMap(({ content }) => content);
      const call = nextCall(results.filter(({ output }) => String(output?.value).startsWith('receipt')).length);
      const chunks = ['text-start', 'text-delta', 'text-end'].map((type) => ({ type, id: '0', delta: 'On it now.' }));
      if (call)
        chunks.push({ type: 'tool-call', toolCallId: call.id, toolName: call.name, input: JSON.stringify(call.input) });
      chunks.push({ type: 'finish', finishReason: { unified: call ? 'tool-calls' : 'stop' }, usage });
      return { stream: simulateReadableStream({ chunks, initialDelayInMs: null, chunkDelayInMs: null }) };
    },
  });

  async function aiSdk({ body, signal, guard, onError }) {
    onRun?.(body);
    const result = streamText({
      model,
      messages: await convertToModelMessages(body.messages),
      tools: guard(tools, risks),
      toolApproval: { send_email: 'user-approval' },
      stopWhen: stepCountIs(9),
      abortSignal: signal,
      experimental_transform: smooth ? smoothStream() : undefined,
      onError() {},
    });
    return result.toUIMessageStream({ originalMessages: body.messages, onError });
  }

  async function* agUi({ body: { messages, resume = [] }, guard, threadId, runId }) {
    const guarded = guard(tools, risks);
    const turn = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
    let done = turn.filter(({ role, content }) => role === 'tool' && content.startsWith('receipt')).length;
    async function carryOut({ id: toolCallId, name, input }) {
      const result = { type: 'TOOL_CALL_RESULT', messageId: crypto.randomUUID(), toolCallId };
      try {
        const content = await guarded[name].execute(input, { toolCallId });
        done++;
        return { ...result, content };
      } catch ({ message }) {
        return { ...result, content: message, metadata: { error: message } };
      }
    }
    prompts.push(messages);
    yield { type: 'RUN_STARTED', threadId, runId };
    if (resume.length > 0) {
      const { id, function: called } = messages.findLast(({ toolCalls }) => toolCalls).toolCalls.at(-1);
      if (resume[0].payload?.approved)
        yield await carryOut({ id, name: called.name, input: JSON.parse(called.arguments) });
      else yield { type: 'TOOL_CALL_RESULT', messageId: crypto.randomUUID(), toolCallId: id, content: 'Denied.' };
    }
    for (let call = nextCall(done); call; call = nextCall(done)) {
      const toolCallId = call.id;
      yield { type: 'TOOL_CALL_START', toolCallId, toolCallName: call.name, parentMessageId: crypto.randomUUID() };
      yield { type: 'TOOL_CALL_ARGS', toolCallId, delta: JSON.stringify(call.input) };
      yield { type: 'TOOL_CALL_END', toolCallId };
      if (call.name === 'send_email') {
        const interrupts = [{ id: crypto.randomUUID(), reason: 'tool_call', toolCallId }];
        return yield { type: 'RUN_FINISHED', threadId, runId, outcome: { type: 'interrupt', interrupts } };
      }
      yield await carryOut(call);
    }
    yield { type: 'RUN_FINISHED', threadId, runId };
  }

  const run = options.protocol === 'ag-ui' ? agUi : aiSdk;
  // A memory store gives new logs each time that it is opened.
  const opened = {};
  const shared = { open: (kind, settings) => (opened[kind] ??= store.open(kind, settings)) };
  const servers = [1, 2].map(() =>
    createAgentServer({ store: shared, owner: () => 'sample-user', onError() {}, run, ...options }),
  );
  return { servers, effects, prompts, state };
}
