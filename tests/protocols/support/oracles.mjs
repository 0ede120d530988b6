// What a response holds: by the official client, or read plainly from its events where that client fails.
import { HttpAgent } from '@ag-ui/client';
import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { streamResponse } from './sessions.mjs';

const answering = (body) => ({ apiKey: 'unused', maxRetries: 0, fetch: async () => streamResponse(body) });
const join = (list, read) => (list ?? []).map((item) => read(item) ?? '').join('');
const usageOf = (usage) =>
  usage && {
    inputTokens: usage.input_tokens ?? usage.prompt_tokens,
    outputTokens: usage.output_tokens ?? usage.completion_tokens,
  };

/** Undefined for arguments that were cut off. */
function parse(text) {
  try {
    return JSON.parse(text || '{}');
  } catch {}
}

function plainChat(events) {
  const deltas = events.map(({ choices }) => choices?.[0]?.delta ?? {});
  const fragments = deltas.flatMap(({ tool_calls }) => tool_calls ?? []);
  const content = join(deltas, ({ content }) => (Array.isArray(content) ? join(content, ({ text }) => text) : content));
  const tool_calls = fragments
    .filter(({ id }) => id)
    .map(({ id, index, function: { name } }) => {
      const pieces = fragments.filter((fragment) => fragment.index === index);
      return { id, function: { name, arguments: join(pieces, (piece) => piece.function.arguments) } };
    });
  return { choices: [{ message: { content, tool_calls } }] };
}

async function chat(body, events, plainly) {
  const completion = plainly
    ? plainChat(events)
    : await new OpenAI(answering(body)).chat.completions.stream({ model: 'any', messages: [] }).finalChatCompletion();
  const { message } = completion.choices[0];
  // The client knows neither reasoning nor Perplexity's citations, and forgets usage that a later chunk lacks.
  const deltas = events.map(({ choices }) => choices?.[0]?.delta ?? {});
  const thinking = (content) =>
    Array.isArray(content) ? join(content, (block) => join(block.thinking, ({ text }) => text)) : '';
  return {
    text: (message.content ?? '') + (message.refusal ?? ''),
    reasoning: join(deltas, (delta) => delta.reasoning_content ?? delta.reasoning ?? thinking(delta.content)),
    calls: (message.tool_calls ?? []).map(({ id, function: { name, arguments: text } }) => [id, name, parse(text)]),
    citations: [],
    sources: events.at(-1).citations ?? [],
    usage: usageOf(events.findLast(({ usage }) => usage)?.usage),
  };
}

async function responses(body, events, plainly) {
  const { output, usage } = plainly
    ? events.at(-1).response
    : await new OpenAI(answering(body)).responses.stream({ model: 'any', input: '' }).finalResponse();
  const content = (type) => output.filter((item) => item.type === type).flatMap((item) => item.content ?? []);
  const annotations = content('message').flatMap(({ annotations }) => annotations ?? []);
  const inputOf = ({ arguments: text, input, action, operation }) => {
    if (input !== undefined) return parse(input) ?? input;
    const { sources: _, ...rest } = action ?? operation ?? {};
    return text === undefined ? (action || operation) && rest : parse(text);
  };
  return {
    text: join(content('message'), ({ text }) => text),
    reasoning: join(
      output.filter(({ type }) => type === 'reasoning').flatMap((item) => [...(item.content ?? []), ...item.summary]),
      ({ text }) => text,
    ),
    calls: output
      .filter(({ type }) => /_call$|approval_request/.test(type))
      .map((item) => [
        item.approval_request_id || item.call_id || item.id,
        item.name ?? item.type.replace(/_call$/, ''),
        inputOf(item),
      ]),
    citations: annotations.map(({ url, filename }) => url ?? filename),
    usage: usageOf(usage),
  };
}

function plainAnthropic(events) {
  const content = [];
  for (const { content_block, delta } of events) {
    if (content_block) content.push({ ...content_block, json: '' });
    for (const key of ['text', 'thinking']) if (delta?.[key]) content.at(-1)[key] += delta[key];
    if (delta?.partial_json) content.at(-1).json += delta.partial_json;
  }
  const usages = events.map((event) => event.usage ?? event.message?.usage);
  return {
    content: content.map((block) => ({ ...block, input: parse(block.json) })),
    usage: Object.assign({}, ...usages),
  };
}

async function anthropic(body, events, plainly) {
  const { content, usage } = plainly
    ? plainAnthropic(events)
    : await new Anthropic(answering(body)).beta.messages
        .stream({ model: 'any', max_tokens: 1, messages: [] })
        .finalMessage();
  const cutOff = events.some(({ delta }) => delta?.stop_reason === 'max_tokens');
  return {
    text: join(content, ({ text }) => text),
    reasoning: join(content, ({ thinking }) => thinking),
    calls: content
      .filter(({ type }) => type.endsWith('tool_use'))
      .map(({ id, name, input }) => [id, name, cutOff ? undefined : input]),
    citations: content
      .flatMap(({ citations }) => citations ?? [])
      .map(({ url, document_title }) => url ?? document_title),
    usage: usage.input_tokens + usage.output_tokens > 0 ? usageOf(usage) : undefined,
    content,
  };
}

async function agUi(body) {
  const agent = new HttpAgent({ url: 'http://localhost/api', ...answering(body) });
  await agent.runAgent();
  const said = (wanted) => join(agent.messages, ({ role, content }) => (role === wanted ? content : ''));
  return {
    text: said('assistant'),
    reasoning: said('reasoning'),
    calls: agent.messages
      .flatMap(({ toolCalls }) => toolCalls ?? [])
      .map(({ id, function: { name, arguments: text } }) => [id, name, parse(text)]),
    citations: [],
  };
}

export const oracles = { 'openai-chat': chat, 'openai-responses': responses, anthropic, 'ag-ui': agUi };
