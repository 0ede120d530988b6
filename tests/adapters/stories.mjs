// A seeded story: what a user and an app do with a chat, and what the server answers. Either hook can play it.
import { lastAssistantMessageIsCompleteWithApprovalResponses, lastAssistantMessageIsCompleteWithToolCalls } from 'ai';
import { until } from '../support/waiting.mjs';
import { call, comparable, frame, mount, text } from './hooks.mjs';

const STEPS = 7;
const STEP = [{ type: 'finish-step' }, { type: 'start-step' }];
const FILE = { type: 'file', mediaType: 'image/png', url: 'data:image/png;base64,AAAA', filename: 'dot.png' };

function diceFor(seed) {
  let state = (seed * 2654435761) % 2147483647;
  const below = (count) => {
    state = (state * 48271) % 2147483647;
    return state % count;
  };
  return { below, pick: (items) => items[below(items.length)], maybe: (value) => (below(3) === 0 ? value : undefined) };
}

/** What a step of an answer may hold, apart from calls that wait for the page. */
function contentsOf({ pick, maybe }, id) {
  const providerMetadata = () => maybe({ sample: { mark: pick(['a', 'b']) } });
  const marked = (chunks) => chunks.map((chunk) => ({ ...chunk, providerMetadata: providerMetadata() }));
  const named = { dynamic: maybe(true), title: maybe('Weather'), providerExecuted: maybe(true) };
  const { dynamic } = named;
  const served = (...results) => [
    ...(maybe([
      { type: 'tool-input-start', toolCallId: id, toolName: 'weather', ...named },
      { type: 'tool-input-delta', toolCallId: id, inputTextDelta: '{"city":"Sampletown"}' },
    ]) ?? []),
    ...marked([call(id, 'weather', named), ...results.map((result) => ({ ...result, toolCallId: id, dynamic }))]),
  ];
  return pick([
    () => marked(text(id, `Text ${id}`)),
    () =>
      marked(text(id, pick(['', 'Hm'])).map((chunk) => ({ ...chunk, type: chunk.type.replace('text', 'reasoning') }))),
    () => served({ type: 'tool-output-available', output: pick([{ dry: true }, null, 'Dry', []]) }),
    () =>
      served(
        { type: 'tool-output-available', output: 1, preliminary: true },
        { type: 'tool-output-available', output: 2 },
      ),
    () => served({ type: 'tool-output-error', errorText: 'Broken' }),
    () => [
      { type: 'tool-input-error', toolCallId: id, toolName: 'weather', input: { city: 1 }, errorText: 'Bad city' },
    ],
    () => [1, 2].map((data) => ({ type: 'data-progress', id: maybe(id), data: { [data]: data } })),
    () => [{ type: 'data-toast', data: 'Saved', transient: true }],
    () => marked([{ type: 'source-url', sourceId: id, url: 'https://example.com/a', title: maybe('A') }]),
    () => marked([{ type: 'source-document', sourceId: id, mediaType: 'text/plain', title: 'B' }]),
    () => marked([{ type: pick(['file', 'reasoning-file']), mediaType: 'image/png', url: FILE.url }]),
    () => marked([{ type: 'custom', kind: 'sample.compaction' }]),
    () => [{ type: 'message-metadata', messageMetadata: { nested: { [id]: 1 } } }],
  ])();
}

/** Gives what the app had heard after each step, with that step's name. */
export async function play(useChat, seed) {
  const dice = diceFor(seed);
  const { below, pick, maybe } = dice;
  const responses = [];
  const heard = { requests: [], finishes: [], data: [], errors: [], calls: [] };
  const log = [];
  let names = 0;
  let taken = 0;
  let finishes = 0;
  let app;

  const name = (prefix) => `${prefix}-${++names}`;
  const last = () => app.chat.messages.at(-1);
  const partOf = (toolCallId) => last()?.parts.find((part) => part.toolCallId === toolCallId);

  async function rested() {
    await until(() => app.finishes.length >= finishes);
    await app.render();
    await until(() => /ready|error/.test(app.chat.status));
  }

  const fetch = (_, { signal }) =>
    new Promise((resolve) => {
      let out;
      const body = new ReadableStream({
        start(controller) {
          out = controller;
          signal.addEventListener('abort', () => controller.error(signal.reason));
        },
      });
      const response = new Response(body);
      const send = (...chunks) => {
        resolve(response);
        for (const chunk of chunks) out.enqueue(frame(chunk));
      };
      const end = (...chunks) => {
        send(...chunks, '[DONE]');
        if (!signal.aborted) out.close();
      };
      responses.push({ send, end, refuse: (status) => resolve(new Response('Refused', { status })) });
    });

  function collect() {
    for (const list of ['requests', 'finishes', 'data', 'errors']) heard[list].push(...app[list].splice(0));
    finishes = 0;
  }

  async function load(messages = []) {
    app?.unmount();
    app = await mount(useChat, fetch, {
      messages: JSON.parse(JSON.stringify(messages)),
      onConfirm: () => true,
      sendAutomaticallyWhen: (chat) =>
        lastAssistantMessageIsCompleteWithToolCalls(chat) || lastAssistantMessageIsCompleteWithApprovalResponses(chat),
      onToolCall({ toolCall }) {
        heard.calls.push(toolCall);
        if (toolCall.toolName === 'clock') app.chat.addToolOutput({ toolCallId: toolCall.toolCallId, output: 'Noon' });
      },
    });
  }

  function note(step) {
    collect();
    const { messages, status, error } = app.chat;
    const news = Object.fromEntries(Object.entries(heard).map(([list, items]) => [list, items.splice(0)]));
    log.push(comparable({ step, messages, status, error: error?.message, ...news }));
  }

  /** Replaces the chat, or its messages, with copies, as a reload or an app's own store does. */
  async function restore(how) {
    if (how === 'reload') {
      collect();
      return load(app.chat.messages);
    }
    const copies = structuredClone(app.chat.messages);
    app.chat.setMessages(copies);
    await app.render();
  }

  const give = (toolCallId) =>
    app.chat.addToolOutput({
      toolCallId,
      ...pick([{ output: { at: 'Here' } }, { state: 'output-error', errorText: 'No' }]),
    });

  /** Answers the next request, and those that follow from it. `first` are results that the response opens with. */
  async function serve(messageId = name('server'), first = [], depth = 0) {
    const response = await until(() => responses[taken]);
    taken++;
    finishes++;
    const words = text(name('t'), name('Words'));
    const opening = [
      { type: 'start', messageId, messageMetadata: maybe({ model: 'sample' }) },
      ...first,
      { type: 'start-step' },
      ...Array.from({ length: below(4) }, () => contentsOf(dice, name('p'))).flat(),
      ...words,
      ...STEP,
    ];
    const closing = text(name('t'), name('Closing'));
    const finish = (finishReason) => [
      { type: 'finish-step' },
      { type: 'finish', finishReason, messageMetadata: maybe({ ms: 1 }) },
    ];
    const shows = ([, { delta }]) => until(() => last()?.parts.some((part) => part.text === delta));
    const calls = Array.from({ length: 1 + below(2) }, () => name('call'));
    const asking = (toolName) => calls.map((id) => call(id, toolName, { dynamic: maybe(true) }));

    const endings = {
      whole: () => response.end(...opening, ...closing, ...finish(pick(['stop', 'length']))),
      async 'parts after the finish'() {
        response.send(...opening, ...closing, ...finish('stop'));
        await shows(closing);
        const later = [{ type: 'start-step' }, ...text(name('t'), 'Later'), ...finish('stop')];
        response.end(...pick([later, [{ type: 'data-title', data: 'Rain' }]]));
      },
      async stop() {
        response.send(...opening, ...closing.slice(0, 2));
        await shows(closing);
        await app.chat.stop();
      },
      abort: () => response.end(...opening, ...text(name('t'), 'Aborted'), { type: 'abort' }),
      async error() {
        response.send(...opening, ...closing);
        await shows(closing);
        response.end({ type: 'error', errorText: 'Overloaded' });
      },
      onToolCall() {
        response.end(...opening, ...asking('clock'), ...finish('tool-calls'));
        return serve(messageId, [], depth + 1);
      },
      async 'output in the open response'() {
        response.send(...opening, ...asking('scan'));
        for (const id of calls) {
          await until(() => partOf(id)?.state === 'input-available');
          await give(id);
          await until(() => partOf(id).state.startsWith('output'));
        }
        response.end(...finish('tool-calls'));
        return serve(messageId, [], depth + 1);
      },
      async 'output later'() {
        response.end(...opening, ...asking('locate'), ...finish('tool-calls'));
        await rested();
        for (const id of calls) {
          const how = pick([undefined, 'reload', 'setMessages']);
          if (how) await restore(how);
          await until(() => calls.slice(0, calls.indexOf(id)).every((each) => partOf(each).state.startsWith('output')));
          note(`output after ${how ?? 'the response'}`);
          await give(id);
          await until(() => partOf(id).state.startsWith('output'));
        }
        return serve(messageId, [], depth + 1);
      },
      async approval() {
        const questions = calls.map((id) => ({
          type: 'tool-approval-request',
          toolCallId: id,
          approvalId: `ask-${id}`,
        }));
        response.end(...opening, ...asking('book'), ...questions, ...finish('tool-calls'));
        await rested();
        const how = pick([undefined, 'reload', 'setMessages']);
        if (how) await restore(how);
        note(`approval after ${how ?? 'the response'}`);
        const results = [];
        for (const toolCallId of calls) {
          const approved = below(2) === 0;
          await app.chat.addToolApprovalResponse({ id: `ask-${toolCallId}`, approved, reason: maybe('Because') });
          results.push({
            toolCallId,
            ...(approved ? { type: 'tool-output-available', output: 'Booked' } : { type: 'tool-output-denied' }),
          });
        }
        return serve(messageId, results, depth + 1);
      },
    };
    // A regeneration that is refused brings the old answer back, and the two stories would part for good.
    if (depth === 0 && log.step !== 'regenerate' && below(12) === 0) return response.refuse(429);
    await endings[depth > 1 ? 'whole' : pick(['whole', ...Object.keys(endings)])]();
  }

  function message() {
    const providerMetadata = { sample: { cache: true } };
    const words = name('Prompt');
    const parts = [
      { type: 'text', text: words, providerMetadata },
      { ...FILE, providerMetadata },
      { type: 'text', text: 'And' },
    ];
    return {
      ...pick([{ text: words }, { text: words, files: [FILE] }, { files: [FILE] }, { parts }]),
      metadata: maybe({ n: names }),
    };
  }

  const request = () => maybe({ headers: { 'x-once': name('h') }, body: { top: names } });
  const placeOf = (role) => pick(app.chat.messages.flatMap((each, index) => (each.role === role ? index : [])));
  const steps = {
    send() {
      void app.chat.sendMessage(message(), request());
      return serve();
    },
    'send nothing'() {
      const { id, role } = last();
      void app.chat.sendMessage(undefined, request());
      return serve(role === 'assistant' ? id : undefined);
    },
    regenerate() {
      void app.chat.regenerate({ messageId: maybe(app.chat.messages[placeOf('assistant')]?.id), ...request() });
      return serve();
    },
    edit() {
      const edited = message();
      // An edit that names no files keeps the original's here, which the other tests hold.
      if (!edited.parts) edited.files ??= [];
      void app.chat.sendMessage({ ...edited, messageId: app.chat.messages[placeOf('user')].id }, request());
      return serve();
    },
    async 'drop the end'() {
      const kept = app.chat.messages.slice(0, placeOf('user') + 1);
      app.chat.setMessages(kept);
      await until(() => app.chat.messages.length === kept.length);
    },
    reload: () => restore('reload'),
  };

  await load();
  try {
    for (let count = 0; count < STEPS; count++) {
      const step = count === 0 ? 'send' : pick(['send', ...Object.keys(steps)]);
      log.step = step;
      await steps[step]();
      await rested();
      note(step);
    }
  } catch (error) {
    throw new Error(`Seed ${seed} is stuck in "${log.step}": ${JSON.stringify(app.chat)}`, { cause: error });
  } finally {
    app.unmount();
  }
  return log;
}
