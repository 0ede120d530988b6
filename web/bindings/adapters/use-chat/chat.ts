// Carries out the actions of the AI SDK's `useChat` on a session.
import type { ChatRequestOptions, FileUIPart, UIMessage } from 'ai';
import type { Message, ToolPart } from '../../../session/snapshot.ts';
import type { Session, UserAction } from '../../../session/types.ts';
import { redo } from '../redo.ts';
import { Conversation, callsOf } from './conversation.ts';
import type { RequestOptions } from './line.ts';
import { idOf, wireOf } from './messages.ts';
import { contentOf } from './outgoing.ts';
import { sdk } from './peer.ts';
import { serverLine } from './server-line.ts';
import { transportLine } from './transport-line.ts';
import type { ChatActions, ChatState, UseChatOptions } from './types.ts';

export interface Chat<UI extends UIMessage> {
  actions: ChatActions<UI>;
  getState(): ChatState<UI>;
  subscribe(listener: () => void): () => void;
  resumeOnce(): void;
  /** Call it when the component mounts. It returns the function to call on unmount. */
  hold(): () => void;
}

interface Output {
  action: Extract<UserAction, { type: 'respond' }>;
  request?: ChatRequestOptions;
}

const textOf = (message?: Message) =>
  message?.parts.flatMap((part) => (part.type === 'text' && !part.context ? part.text : [])).join('\n\n');

export function createChat<UI extends UIMessage>(options: () => UseChatOptions<UI>): Chat<UI> {
  const { convertFileListToFileUIParts, generateId } = sdk();
  const { id = generateId(), messages = [], server } = options();
  const host = { id, options, changed };
  const listeners = new Set<() => void>();
  /** By the key of their call, outputs that came before the core could take them. */
  const early = new Map<number, Output>();
  let resumable = Boolean(options().resume);
  /** With a server, it only shows `messages` until the component has mounted: a render must open no connection. */
  let conversation = open(messages);
  let isAttached = false;
  /** The prompt of the turn in which this page last acted. Other devices answer the calls of other turns. */
  let ownPrompt: string | undefined;
  let holders = 0;
  let resumed = false;
  let stops = 0;

  const snapshot = () => conversation.session.getSnapshot();
  const latestPrompt = () => textOf(snapshot().messages.findLast(({ role }) => role === 'user'));

  function open(history: UI[], url?: string): Conversation<UI> {
    const opened = new Conversation(host, history, (line) =>
      url === undefined ? transportLine(line, history, resumable) : serverLine(line, url),
    );
    opened.session.subscribe(changed);
    return opened;
  }

  function changed(): void {
    for (const listener of listeners) listener();
    giveEarlyOutputs();
    conversation.report(server === undefined || ownPrompt === latestPrompt());
  }

  function replace(history: UI[], url?: string): void {
    const old = conversation;
    conversation = open(history, url);
    if (server === undefined) conversation.inheritError(old.state());
    early.clear();
    if (server === undefined && old.session.getSnapshot().run.working) old.session.stop();
    old.dispose();
    changed();
  }

  function attach(): void {
    if (server === undefined || isAttached) return;
    isAttached = true;
    replace(conversation.state().messages, server);
  }

  function detach(): void {
    isAttached = false;
    replace(conversation.state().messages);
  }

  /** What the core refuses becomes the chat's error, as it would otherwise go unseen. */
  async function act(request: ChatRequestOptions | undefined, start: (session: Session) => unknown): Promise<void> {
    attach();
    const acting = conversation;
    const before = snapshot().diagnostics.at(-1);
    acting.request = request ?? {};
    acting.setError();
    const done = start(acting.session);
    const latest = snapshot().diagnostics.at(-1);
    if (latest !== before && latest?.code === 'action_not_allowed') acting.setError(new Error(latest.message));
    changed();
    await done;
    // Listeners normally hear in an animation frame, and a hidden tab gets none.
    changed();
    if (acting === conversation) await acting.rested();
  }

  /** An action that goes on with the turn that shows. */
  function actInTurn(request: ChatRequestOptions | undefined, start: (session: Session) => unknown): Promise<void> {
    ownPrompt = latestPrompt();
    return act(request, start);
  }

  function halt(): void {
    stops++;
    conversation.stop();
    changed();
  }

  function startOver(action: Extract<UserAction, { type: 'edit' | 'regenerate' }>, request?: RequestOptions) {
    halt();
    const shown = snapshot().messages;
    const place = shown.findIndex((message) => idOf(message, shown) === action.messageId);
    const named = shown[place];
    const prompt = (named ? shown.slice(0, place + 1) : shown).findLast(({ role }) => role === 'user');
    ownPrompt = action.type === 'edit' ? action.text : textOf(prompt);
    return act(request, (session) =>
      redo(session, named ? { ...action, messageId: named.id } : action, options().onConfirm),
    );
  }

  /** Asks for an answer to the messages as they stand. */
  async function goOn(request?: ChatRequestOptions): Promise<void> {
    const { run, messages: shown } = snapshot();
    const isAtRest = run.status === 'idle' || run.status === 'done';
    // An app that sends its answers by hand finds them already on their way.
    if (!isAtRest && run.status !== 'error' && run.status !== 'interrupted') return conversation.rested();
    if (!isAtRest && !run.allowed.includes('retry') && shown.at(-1)?.role === 'user')
      return actions.regenerate(request);
    await actInTurn(request, (session) =>
      redo(session, { type: isAtRest ? 'continue' : 'retry' }, options().onConfirm),
    );
    // A retry that the user called off leaves the run failed, and the app must go on showing that.
    conversation.restoreError();
    changed();
  }

  /** As in the SDK, no promise waits for the response. An output for a call that has its result is dropped. */
  function giveOutput(call: ToolPart, output: Output): void {
    const { action, request = conversation.request } = output;
    const { status, key } = call;
    const { session } = conversation;
    if (status === 'completed' || status === 'failed' || status === 'rejected') return;
    // The SDK's stream does not say who runs a call, and a server takes an output only once it has asked for it.
    const isServers =
      server !== undefined || wireOf(call).fields?.providerExecuted || call.approval || call.preliminary;
    if (status === 'input_streaming' || (status === 'running' && isServers)) return void early.set(key, output);
    if (status === 'cancelling' || status === 'cancelled') giveLateOutput(call, action, request);
    else void actInTurn(request, () => session.dispatch(action));
  }

  /** For a call that was cut off. Only if it came with the stored history does the turn then go on by itself. */
  function giveLateOutput({ key, status }: ToolPart, action: UserAction, request: ChatRequestOptions): void {
    const { run } = snapshot();
    // An error that cut the call off still stands.
    if (run.error) void conversation.session.dispatch(action);
    else void act(request, (session) => session.dispatch(action));
    const calls = callsOf(snapshot());
    const isComplete = !conversation.awaitsStoredCall() && calls.every((each) => each.status !== 'cancelling');
    const wasTaken = calls.some((each) => each.key === key && each.status !== status);
    if (run.status === 'idle' && wasTaken && isComplete) void goOn(request);
    else changed();
  }

  function giveEarlyOutputs(): void {
    for (const [key, output] of [...early]) {
      const call = callsOf(snapshot()).find((each) => each.key === key);
      if (early.delete(key) && call) giveOutput(call, output);
    }
  }

  function findCall(isIt: (call: ToolPart) => boolean): ToolPart | undefined {
    const parts = snapshot().messages.flatMap((message) => message.parts);
    return parts.filter((part) => part.type === 'tool').findLast(isIt);
  }

  const addToolOutput: ChatActions<UI>['addToolOutput'] = async ({ toolCallId, output, errorText, options }) => {
    const call = findCall((each) => wireOf(each).id === toolCallId);
    if (!call) return;
    const action = { type: 'respond', toolCallId: call.id, output, error: errorText, unasked: true } as const;
    giveOutput(call, { action, request: options });
  };

  const actions: ChatActions<UI> = {
    id,
    async sendMessage(message, request) {
      if (!message) return goOn(request);
      let files = (message as { files?: FileList | FileUIPart[] }).files;
      if (files && !Array.isArray(files)) {
        const stopsBefore = stops;
        files = await convertFileListToFileUIParts(files);
        if (stops !== stopsBefore) return;
      }
      const content = contentOf(message, files);
      const { messageId, metadata } = message;
      if (messageId != null)
        return startOver({ ...content, type: 'edit', messageId, metadata: metadata ?? null }, request);
      ownPrompt = content.text;
      return act(request, (session) => session.dispatch({ ...content, type: 'send', metadata }));
    },
    regenerate: ({ messageId, ...request } = {}) =>
      startOver({ type: 'regenerate', messageId }, { ...request, messageId }),
    stop: async () => halt(),
    async resumeStream(request) {
      // A thread on the server is followed all the time.
      if (server !== undefined || snapshot().run.working) return;
      if (!resumable) {
        resumable = true;
        replace(conversation.state().messages);
      }
      return act(request, (session) => session.resume());
    },
    setMessages(next) {
      const { messages } = conversation.state();
      const history = typeof next === 'function' ? next(messages) : next;
      if (history === messages) return;
      if (server !== undefined) throw new TypeError('Runglass: setMessages cannot change a thread on the server.');
      replace(history);
    },
    addToolOutput,
    addToolResult: addToolOutput,
    async addToolApprovalResponse({ id, approved, reason, options }) {
      const call = findCall((each) => (wireOf(each).approval?.id ?? each.id) === id);
      if (!call?.status.startsWith('awaiting') || call.approval?.decision) return;
      void actInTurn(options, (session) => (approved ? session.approve(call.id) : session.reject(call.id, reason)));
    },
    clearError() {
      conversation.setError();
      changed();
    },
  };

  return {
    actions,
    getState: () => conversation.state(),
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    resumeOnce() {
      if (!resumed) void actions.resumeStream();
      resumed = true;
    },
    hold() {
      holders++;
      attach();
      return () => {
        holders--;
        // StrictMode mounts again at once. A run that can be resumed, or that a server leads, is left to go on.
        queueMicrotask(() => {
          if (holders > 0) return;
          if (isAttached) detach();
          else if (!options().resume) halt();
        });
      };
    },
  };
}
