// Mounts either `useChat` in a React app that notes all that it hears, and writes the server's side.
import { DefaultChatTransport } from 'ai';
import { parseHTML } from 'linkedom';
import { createElement as h, StrictMode, useEffect } from 'react';
import { until } from '../support/waiting.mjs';

const { window, document } = parseHTML('<html><body></body></html>', { location: new URL('http://localhost') });
Object.assign(globalThis, { window, document, navigator: globalThis.navigator ?? window.navigator });
const { createRoot } = await import('react-dom/client');

export function App({ useChat, options, app }) {
  app.chat = useChat(options);
  useEffect(() => {
    app.options = options;
  });
  if (app.statuses.at(-1) !== app.chat.status) app.statuses.push(app.chat.status);
  return app.chat.messages.map((message) => message.parts.map((part) => part.text).join('')).join('|');
}

export async function mount(useChat, fetch, { transport, ...given } = {}) {
  const app = { statuses: [], requests: [], data: [], finishes: [], errors: [] };
  const record = (url, init) => {
    app.requests.push({ url, headers: init.headers, body: init.body && JSON.parse(init.body) });
    return fetch(new URL(url, 'http://localhost'), init);
  };
  const options = {
    id: 'chat',
    transport: new DefaultChatTransport({ fetch: record, ...transport }),
    onData: (part) => app.data.push(structuredClone(part)),
    onFinish: (finish) => app.finishes.push(structuredClone(finish)),
    onError: (error) => app.errors.push(error.message),
    ...given,
  };
  const root = createRoot(document.createElement('div'));
  app.render = (more) => {
    const props = { useChat, options: { ...options, ...more }, app };
    root.render(h(StrictMode, null, h(App, props)));
    return until(() => app.options === props.options);
  };
  app.unmount = () => root.unmount();
  app.rested = (finishes) => until(() => app.finishes.length >= finishes && /ready|error/.test(app.chat.status));
  app.part = (state) => app.chat.messages.at(-1)?.parts.find((part) => part.state === state);
  await app.render();
  return app;
}

/** Without the ids that each side makes up. */
export const comparable = (value) =>
  JSON.parse(
    JSON.stringify(value, (_, item) =>
      item?.role && !item.id.startsWith('server') ? { ...item, id: undefined } : item,
    ),
  );

export const frame = (chunk) =>
  new TextEncoder().encode(`data: ${chunk === '[DONE]' ? chunk : JSON.stringify(chunk)}\n\n`);
export const respond = (chunks) => new Response(ReadableStream.from([...chunks, '[DONE]'].map(frame)));
export const inTurn =
  (...answers) =>
  async () =>
    respond(answers.shift());
export const text = (id, delta) =>
  ['start', 'delta', 'end'].map((step) => ({ type: `text-${step}`, id, ...(step === 'delta' && { delta }) }));
export const answer = (number, ...chunks) => [
  { type: 'start', messageId: `server-${number}` },
  { type: 'start-step' },
  ...chunks,
  { type: 'finish-step' },
  { type: 'finish', finishReason: 'stop' },
];
export const call = (toolCallId, toolName, more) => ({
  type: 'tool-input-available',
  toolCallId,
  toolName,
  input: { city: 'Sampletown' },
  ...more,
});
/** A response that stays open until the test, or an abort, ends it. */
export function openResponse() {
  const wire = {};
  wire.fetch = async (_, { signal }) => {
    const start = (controller) => {
      wire.send = (...chunks) => chunks.map((chunk) => controller.enqueue(frame(chunk)));
      wire.close = () => controller.close();
      signal.addEventListener('abort', () => controller.error(signal.reason));
    };
    wire.signal = signal;
    return new Response(new ReadableStream({ start }));
  };
  return wire;
}
