// For each protocol that has approvals: a kit whose agent asks before it sends an email, and the bodies of its answers.
import { createAgentServer, memoryStore } from 'runglass/server';
import { prompt, serve } from './http.mjs';
import { mockRoute } from './mock-route.mjs';

export const INPUT = { to: 'team0@example.com' };

const kitOf = (protocol, agent) => (execute, options) =>
  createAgentServer({
    protocol,
    store: memoryStore(),
    owner: () => 'sample-user',
    run(context) {
      const { send_email } = context.guard({ send_email: { execute } });
      return agent((input) => send_email.execute(input, { toolCallId: 'c' }), context.body, options ?? {});
    },
    ...options,
  });

function aiSdkBody(part, { name = 'send_email', input = INPUT, toolCallId = 'c' } = {}, ...later) {
  const parts = [{ type: 'step-start' }, { type: `tool-${name}`, toolCallId, input, ...part }];
  return { messages: [prompt('Send it'), { id: 'm', role: 'assistant', parts }, ...later] };
}

const aiSdk = {
  kit: (execute, options) => mockRoute({ execute, settings: { toolApproval: () => 'user-approval' }, ...options }),
  ask: { messages: [prompt('Send it')] },
  approve: (id, call) => aiSdkBody({ state: 'approval-responded', approval: { id, approved: true } }, call),
  deny: (id) => aiSdkBody({ state: 'approval-responded', approval: { id, approved: false } }),
  withdraw: (id) => aiSdkBody({ state: 'output-denied', approval: { id, approved: false } }, {}, prompt('No', 'u2')),
  notKnowing: () => aiSdkBody({ state: 'output-error', errorText: 'Outcome unknown' }),
  withPart: aiSdkBody,
};

async function* agUiAgent(send, { resume, messages }, { source = JSON.stringify(INPUT), editable }) {
  yield { type: 'RUN_STARTED' };
  const [answer] = resume ?? [];
  if (answer?.status === 'resolved') {
    const input = () => answer.payload.editedArgs ?? JSON.parse(messages[1].toolCalls[0].function.arguments);
    yield { type: 'TOOL_CALL_RESULT', toolCallId: 'c', content: answer.payload.approved ? await send(input()) : 'No' };
  }
  if (answer || messages.length > 1) return yield { type: 'RUN_FINISHED' };
  yield { type: 'TOOL_CALL_CHUNK', toolCallId: 'c', toolCallName: 'send_email', delta: source.slice(0, 5) };
  yield { type: 'TOOL_CALL_CHUNK', delta: source.slice(5) };
  const responseSchema = { properties: { approved: {}, ...(editable && { editedArgs: {} }) } };
  const interrupts = [{ id: crypto.randomUUID(), toolCallId: 'c', responseSchema }];
  yield { type: 'RUN_FINISHED', outcome: { type: 'interrupt', interrupts } };
}

function agUiBody(entry, call = {}, ...later) {
  const { name = 'send_email', input = INPUT, toolCallId: id = 'c', source = JSON.stringify(input) } = call;
  const answer = { id: 'm', role: 'assistant', toolCalls: [{ id, function: { name, arguments: source } }] };
  return { messages: [{ id: 'u', role: 'user', content: 'Send it' }, answer, ...later], resume: entry && [entry] };
}

const toolError = (more) => ({ id: 'e', role: 'tool', toolCallId: 'c', content: 'Any', error: 'Any', ...more });

const agUi = {
  kit: kitOf('ag-ui', agUiAgent),
  ask: { messages: [{ id: 'u', role: 'user', content: 'Send it' }] },
  approve: (interruptId, call) =>
    agUiBody({ interruptId, status: 'resolved', payload: { approved: true, editedArgs: call?.editedArgs } }, call),
  deny: (interruptId) => agUiBody({ interruptId, status: 'resolved', payload: { approved: false } }),
  withdraw: (interruptId) =>
    agUiBody({ interruptId, status: 'cancelled' }, {}, toolError(), { id: 'u2', role: 'user' }),
  notKnowing: (interruptId) =>
    agUiBody({ interruptId, status: 'cancelled', metadata: { outcome: 'unknown' } }, {}, toolError()),
  declinedEarlier: () => agUiBody(undefined, {}, toolError({ metadata: { outcome: 'rejected' } })),
};

async function* nativeAgent(send, { decision, history }) {
  if (decision === 'approved') yield { type: 'tool_finished', correlationId: 'c', output: await send(INPUT) };
  if (decision || history) return yield { type: 'done' };
  yield { type: 'tool_started', correlationId: 'c', operation: 'send_email', input: INPUT };
  yield { type: 'approval_required', correlationId: 'c', approvalId: crypto.randomUUID() };
}

const decide = (decision) => (approvalId) => ({ runId: 'ask', approvalId, decision });

const native = {
  kit: kitOf('native', nativeAgent),
  ask: { message: 'Send it' },
  approve: decide('approved'),
  deny: decide('denied'),
  withdraw: decide('denied'),
  notKnowing: () => ({ message: 'Go on', history: [] }),
};

export const askers = { 'ai-sdk': aiSdk, 'ag-ui': agUi, native };

/** Serves the kit on a socket, and has it ask. `answer` gives a response's status, and its text or its refusal. */
export async function asked(t, protocol, { tool = () => 'was-sent', ...options } = {}) {
  const asker = askers[protocol];
  const ran = [];
  const execute = (input) => {
    ran.push(input);
    return tool();
  };
  const app = await serve(t, asker.kit(execute, options));
  const post = (body, threadId = 't') => app.post('', { id: threadId, threadId, runId: crypto.randomUUID(), ...body });
  async function answer(body, threadId) {
    const response = await post(body, threadId);
    const { status } = response;
    return response.ok ? { status, text: await response.text() } : { status, ...(await response.json()) };
  }
  async function ask(runId, threadId) {
    const { text } = await answer({ ...asker.ask, runId }, threadId);
    return /"(?:approvalId|interrupts":\[\{"id)":"([^"]+)"/.exec(text)[1];
  }
  return { ...asker, ...app, ran, post, answer, askAgain: ask, id: await ask('ask') };
}

/** What a 409 says of each approval. */
export const staleness = ({ status, error, operations }) => [
  status,
  error?.code,
  operations?.map(({ approvalId, status }) => [approvalId, status]),
];

export const stale = (approvalId, status) => [409, 'stale_history', [[approvalId, status]]];
