// A LangGraph agent with a scripted model, for the real dev server to run.
import { setTimeout as sleep } from 'node:timers/promises';
import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessage, AIMessageChunk, ToolMessage } from '@langchain/core/messages';
import { ChatGenerationChunk } from '@langchain/core/outputs';
import { END, interrupt, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';

/** Refuses what the providers refuse: a call with no result right behind it, or a result with no call. */
function checkHistory(messages) {
  const open = new Set();
  for (const message of messages) {
    if (message.type === 'tool') {
      if (!open.delete(message.tool_call_id)) throw new Error(`A result has no call: ${message.tool_call_id}`);
    } else if (open.size > 0) {
      break;
    }
    for (const call of message.tool_calls ?? []) open.add(call.id);
  }
  if (open.size > 0) throw new Error(`A call has no result: ${[...open]}`);
}

/** "call NAME" calls that tool. Anything else is answered with all that the model was told. */
class ScriptedModel extends BaseChatModel {
  _llmType() {
    return 'scripted';
  }

  async *_streamResponseChunks(messages, { signal }, run) {
    checkHistory(messages);
    const last = messages.at(-1);
    const name = last.type === 'human' && /^call (\w+)/.exec(last.text)?.[1];
    const pieces = name
      ? [
          { content: 'One moment.' },
          { content: '', tool_call_chunks: [{ index: 0, id: `call_${messages.length}`, name, args: '{"to":' }] },
          { content: '', tool_call_chunks: [{ index: 0, args: '"ada@example.com"}' }] },
        ]
      : [{ content: 'Heard: ' }, { content: messages.map(({ text }) => text).join(' | ') }];
    pieces.push({ content: '', usage_metadata: { input_tokens: 7, output_tokens: 3, total_tokens: 10 } });
    for (const piece of pieces) {
      const chunk = new ChatGenerationChunk({ message: new AIMessageChunk(piece), text: piece.content });
      yield chunk;
      await run?.handleLLMNewToken(piece.content, undefined, undefined, undefined, undefined, { chunk });
      if (last.text === 'ramble') await sleep(60_000, null, { signal });
    }
  }

  async _generate(messages, options, run) {
    let whole;
    for await (const chunk of this._streamResponseChunks(messages, options, run)) whole = whole?.concat(chunk) ?? chunk;
    return { generations: [whole] };
  }
}

const tools = {
  search: () => 'Two results.',
  slow: (_, { signal }) => sleep(60_000, 'Done at last.', { signal }),
  ask: () => `The user said ${interrupt({ question: 'Which day?' })}`,
  // The request and the answer have the shapes of LangChain's approval middleware.
  email({ name, args }) {
    const allowedDecisions = ['approve', 'edit', 'reject'];
    const { decisions } = interrupt({
      actionRequests: [{ name, args, description: 'Send this?' }],
      reviewConfigs: [{ actionName: name, allowedDecisions }],
    });
    const [{ type, editedAction, message }] = decisions;
    return type === 'reject' ? message : `Sent to ${(editedAction?.args ?? args).to}.`;
  },
};

const lastCall = ({ messages }) => messages.at(-1).tool_calls?.[0];

/** One node asks the model for a route and keeps nothing of it. The next wraps its reply in a message of its own. */
export const routed = new StateGraph(MessagesAnnotation)
  .addNode('router', async ({ messages }) => {
    await new ScriptedModel({}).invoke(messages.length > 1 ? 'call Route' : '{"route":"billing"}');
    return {};
  })
  .addNode('agent', async ({ messages }) => ({
    messages: [new AIMessage((await new ScriptedModel({}).invoke(messages)).content)],
  }))
  .addEdge(START, 'router')
  .addEdge('router', 'agent')
  .compile();

export const graph = new StateGraph(MessagesAnnotation)
  .addNode('agent', async ({ messages }) => ({ messages: [await new ScriptedModel({}).invoke(messages)] }))
  .addNode('tools', async (state, config) => {
    const call = lastCall(state);
    return { messages: [new ToolMessage({ tool_call_id: call.id, content: await tools[call.name](call, config) })] };
  })
  .addEdge(START, 'agent')
  // A call to a tool that the graph lacks is the page's to answer.
  .addConditionalEdges('agent', (state) => (tools[lastCall(state)?.name] ? 'tools' : END))
  .addEdge('tools', 'agent')
  .compile();
