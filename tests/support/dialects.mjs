// For each protocol: `speaker()` makes its events, `frame` writes one, `history` reads a request,
// and `traits` names what else it can express.
import { test } from 'node:test';
import agUi from './dialects/ag-ui.mjs';
import aiSdk from './dialects/ai-sdk.mjs';
import anthropic from './dialects/anthropic.mjs';
import langgraph from './dialects/langgraph.mjs';
import native from './dialects/native.mjs';
import openAiChat from './dialects/openai-chat.mjs';
import openAiResponses from './dialects/openai-responses.mjs';

export { assertLines } from './dialects/speaker.mjs';

export const dialects = {
  'ai-sdk': aiSdk,
  'ag-ui': agUi,
  'openai-chat': openAiChat,
  'openai-responses': openAiResponses,
  anthropic,
  langgraph,
  native,
};

/** `word` is a trait, or a method of the speaker. */
export const has = (protocol, word) => dialects[protocol].traits.includes(word) || word in dialects[protocol].speaker();

/** Runs the test on each protocol that has all of the words in `needs`. */
export function onEach(title, needs, body) {
  const able = Object.keys(dialects).filter((protocol) => needs.every((word) => has(protocol, word)));
  if (able.length === 0) throw new Error(`No protocol can express "${title}".`);
  for (const protocol of able) test(`${title} (${protocol})`, (t) => body(t, protocol));
}
