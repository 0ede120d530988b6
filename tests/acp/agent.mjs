// A scripted agent on the official SDK. The first word of a prompt names what it does, and around a cancel it misreports
// as real agents do. It keeps its sessions in sessions.json, and notes what it hears in heard.jsonl.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';

const canLoad = !process.argv.includes('--forgetful');
const sessions = existsSync('sessions.json') ? JSON.parse(readFileSync('sessions.json')) : {};
const onCancel = new Map();
const hear = (fact) => appendFileSync('heard.jsonl', `${JSON.stringify(fact)}\n`);
const words = (text) => ({ type: 'text', text });
const printed = (text) => [{ type: 'content', content: words(text) }];
const modes = {
  currentModeId: 'ask',
  availableModes: ['Ask', 'Plan'].map((name) => ({ id: name.toLowerCase(), name })),
};
const options = [
  { optionId: 'always', name: 'Always allow', kind: 'allow_always' },
  { optionId: 'once', name: 'Allow once', kind: 'allow_once' },
  { optionId: 'no', name: 'Reject', kind: 'reject_once' },
];

function turnOf(client, sessionId) {
  function update(sessionUpdate, fields) {
    sessions[sessionId].push({ sessionUpdate, ...fields });
    writeFileSync('sessions.json', JSON.stringify(sessions));
    return client.notify('session/update', { sessionId, update: { sessionUpdate, ...fields } });
  }
  const change = (toolCallId, fields) => update('tool_call_update', { toolCallId, ...fields });
  return {
    ...{ client, sessionId, update, change },
    cancelled: new Promise((resolve) => onCancel.set(sessionId, resolve)),
    say: (text) => update('agent_message_chunk', { content: words(text) }),
    async begin(toolCallId, command) {
      await update('tool_call', { toolCallId, title: 'bash', kind: 'execute', status: 'pending', rawInput: {} });
      await change(toolCallId, { title: command, status: 'in_progress', rawInput: { command } });
    },
    async ask(toolCallId, fields) {
      const toolCall = { toolCallId, ...fields };
      const { outcome } = await client.request('session/request_permission', { sessionId, toolCall, options });
      hear({ [toolCallId]: outcome.optionId ?? outcome.outcome });
      return ['once', 'always'].includes(outcome.optionId);
    },
  };
}

const plan = (status) => ({ entries: [{ content: 'Fix the greeting', priority: 'high', status }] });

const scripts = {
  async fix({ update, change, say, begin, ask }) {
    await update('agent_thought_chunk', { content: words('It is a typo.') });
    await update('plan', plan('in_progress'));
    await say('I will fix it.');
    const rawInput = { path: 'greet.js' };
    await update('tool_call', {
      toolCallId: 'edit',
      title: 'Edit greet.js',
      kind: 'edit',
      status: 'in_progress',
      rawInput,
    });
    const content = [{ type: 'diff', path: 'greet.js', oldText: "say('Helo');\n", newText: "say('Hello');\n" }];
    if (!(await ask('edit', { content })))
      return change('edit', { status: 'failed' }).then(() => say('Left as it was.'));
    await change('edit', { status: 'completed', content: printed('Edited.') });
    await begin('test', 'npm test');
    await change('test', { status: 'completed', content: printed('\u001b[32m3 passed\u001b[0m <b>') });
    await update('plan', plan('completed'));
    await update('usage_update', { used: 1200, size: 200_000, cost: { amount: 0.02, currency: 'USD' } });
    await say('Fixed.');
  },
  async slow({ change, begin, cancelled }) {
    await begin('slow', 'make all');
    await change('slow', { content: printed('Halfway') });
    await cancelled;
    await change('slow', { status: 'completed' });
    await begin('late', 'make clean');
    return 'cancelled';
  },
  async parallel({ change, begin, ask, say }) {
    await begin('beside', 'make docs');
    await begin('asks', 'rm -r build');
    if (!(await ask('asks'))) return change('asks', { status: 'failed' }).then(() => 'cancelled');
    await change('asks', { status: 'completed' });
    await change('beside', { status: 'failed', content: printed('No target') });
    await say('Done.');
  },
  async crash({ begin }) {
    await begin('crash', 'make install');
    process.exit(3);
  },
  async deaf({ begin }) {
    await begin('deaf', 'make all');
    await new Promise(() => {});
  },
  async terminal({ client, sessionId, begin, change }) {
    await begin('terminal', 'greet');
    const command = { sessionId, command: process.execPath, args: ['-p', '"From a terminal"'] };
    const { terminalId } = await client.request('terminal/create', command);
    await change('terminal', { content: [{ type: 'terminal', terminalId }] });
    hear(await client.request('terminal/wait_for_exit', { sessionId, terminalId }));
    await client.request('terminal/release', { sessionId, terminalId });
    await change('terminal', { status: 'completed' });
  },
};

acp
  .agent({ name: 'scripted' })
  .onRequest('initialize', () => ({
    protocolVersion: process.argv.includes('--future') ? 9 : 1,
    agentInfo: { name: 'Sample agent', version: '1' },
    agentCapabilities: {
      ...{ loadSession: canLoad, sessionCapabilities: { list: {} } },
      promptCapabilities: { embeddedContext: true },
    },
  }))
  .onRequest('session/new', async ({ client }) => {
    const sessionId = crypto.randomUUID();
    sessions[sessionId] = [];
    const availableCommands = [{ name: 'review', description: 'Review the changes', input: { hint: 'branch' } }];
    await turnOf(client, sessionId).update('available_commands_update', { availableCommands });
    return { sessionId, modes };
  })
  .onRequest('session/list', () => ({
    sessions: Object.keys(sessions).map((sessionId) => ({
      sessionId,
      cwd: process.cwd(),
      title: `Session ${sessionId}`,
    })),
  }))
  .onRequest('session/load', async ({ client, params: { sessionId } }) => {
    for (const update of sessions[sessionId]) await client.notify('session/update', { sessionId, update });
    return { modes };
  })
  .onRequest('session/set_mode', ({ params: { modeId } }) => hear({ modeId }))
  .onNotification('session/cancel', ({ params }) => {
    hear({ cancel: true });
    onCancel.get(params.sessionId)?.();
  })
  .onRequest('session/prompt', async ({ client, params: { sessionId, prompt } }) => {
    hear({ sessionId, prompt });
    const turn = turnOf(client, sessionId);
    await turn.update('user_message_chunk', { content: prompt[0] });
    const script = scripts[prompt[0].text.split(' ')[0]] ?? (({ say }) => say('Hello.'));
    return { stopReason: (await script(turn)) ?? 'end_turn' };
  })
  .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)))
  .closed.then(() => process.exit());
