// Carries out the actions of the AI SDK's `useChat` on a session.
import type { ChatRequestOptions, UIMessage } from 'ai';
import type { Session, UserAction } from '../../../session/types.ts';
import { redo } from '../redo.ts';
import { Conversation, callsOf } from './conversation.ts';
import { idOf, wireOf } from './messages.ts';
import { sdk } from './peer.ts';
import type { ChatActions, ChatState, UseChatOptions } from './types.ts';

export interface Chat<UI extends UIMessage> {
  actions: ChatActions<UI>;
  getState(): ChatState<UI>;
  subscribe(listener: () => void): () => void;
  resumeOnce(): void;
  /** Call it when the component mounts. It returns the function to call on unmount. */
  hold(): () => void;
}

type Outgoing<UI extends UIMessage> = NonNullable<Parameters<ChatActions<UI>['sendMessage']>[0]>;

function contentOf<UI extends UIMessage>(message: Outgoing<UI>) {
  const { parts = [], text, files } = message as { parts?: UI['parts']; text?: string; files?: unknown };
  return {
    text: text ?? parts.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n\n'),
    files: Array.isArray(files) ? files : parts.filter((part) => part.type === 'file'),
    isPlain: parts.every((part) => part.type === 'text' || part.type === 'file'),
  };
}

export function createChat<UI extends UIMessage>(options: () => UseChatOptions<UI>): Chat<UI> {
  const { convertFileListToFileUIParts, generateId } = sdk();
  const { id = generateId(), messages = [], resume = false } = options();
  const listeners = new Set<() => void>();
  let conversation = open(messages, resume);
  let holders = 0;
  let resumed = false;
  let stops = 0;

  function open(history: UI[], resumable: boolean): Conversation<UI> {
    const opened = new Conversation(id, history, resumable, options);
    opened.session.subscribe(changed);
    return opened;
  }

  function changed(): void {
    for (const listener of listeners) listener();
    conversation.report();
  }

  function replace(history: UI[], resumable = conversation.resumable): void {
    const old = conversation.session;
    conversation = open(history, resumable);
    if (old.getSnapshot().run.working) old.stop();
    old.dispose();
    changed();
  }

  /** What the core refuses becomes the chat's error, as it would otherwise go unseen. */
  async function act(request: ChatRequestOptions | undefined, start: (session: Session) => unknown): Promise<void> {
    const { session } = conversation;
    const before = session.getSnapshot().diagnostics.at(-1);
    conversation.request = request ?? {};
    conversation.setError();
    const done = start(session);
    const latest = session.getSnapshot().diagnostics.at(-1);
    if (latest !== before && latest?.code === 'action_not_allowed') conversation.setError(new Error(latest.message));
    changed();
    await done;
    // Listeners normally hear in an animation frame, and a hidden tab gets none.
    changed();
  }

  function halt(): void {
    stops++;
    if (conversation.session.getSnapshot().run.working) conversation.session.stop();
    changed();
  }

  function startOver(action: Extract<UserAction, { type: 'edit' | 'regenerate' }>, request?: ChatRequestOptions) {
    halt();
    const named = conversation.session.getSnapshot().messages.find((message) => idOf(message) === action.messageId);
    return act(request, (session) =>
      redo(session, named ? { ...action, messageId: named.id } : action, options().onConfirm),
    );
  }

  async function retry(request?: ChatRequestOptions): Promise<void> {
    await act(request, (session) => redo(session, { type: 'retry' }, options().onConfirm));
    // A retry that the user called off leaves the run failed, and the app must go on showing that.
    conversation.restoreError();
    changed();
  }

  /** As in the SDK, the promise does not wait for the response, and an answer to a call that has ended is dropped. */
  function answer(
    isCall: (id: string, approvalId?: string) => boolean,
    request: ChatRequestOptions | undefined,
    give: (session: Session, toolCallId: string) => unknown,
  ): void {
    const call = callsOf(conversation.session.getSnapshot()).findLast((call) =>
      isCall(call.id, wireOf(call).approval?.id),
    );
    if (call?.status.startsWith('awaiting')) void act(request, (session) => give(session, call.id));
  }

  const addToolOutput: ChatActions<UI>['addToolOutput'] = async ({ toolCallId, output, errorText, options }) =>
    answer(
      (id) => id === toolCallId,
      options,
      (session) => session.dispatch({ type: 'respond', toolCallId, output, error: errorText }),
    );

  const actions: ChatActions<UI> = {
    id,
    async sendMessage(message, request) {
      const { run } = conversation.session.getSnapshot();
      if (!message) {
        if (run.allowed.includes('retry')) return retry(request);
        // An app that sends its answers by hand finds them already on their way.
        const unanswered = !run.working && conversation.state().messages.at(-1)?.role === 'user';
        return unanswered ? actions.regenerate(request) : undefined;
      }
      const { text, files, isPlain } = contentOf(message);
      if (!isPlain || ('role' in message && message.role && message.role !== 'user')) {
        throw new TypeError(
          "Runglass: sendMessage takes a user's text and files. Add other messages with setMessages.",
        );
      }
      if ('files' in message && message.files && !Array.isArray(message.files)) {
        const stopsBefore = stops;
        files.push(...(await convertFileListToFileUIParts(message.files)));
        if (stops !== stopsBefore) return;
      }
      const { messageId, metadata } = message;
      if (messageId === undefined) return act(request, (session) => session.send(text, { files, metadata }));
      return startOver({ type: 'edit', messageId, text }, request);
    },
    regenerate: ({ messageId, ...request } = {}) => startOver({ type: 'regenerate', messageId }, request),
    stop: async () => halt(),
    async resumeStream(request) {
      if (conversation.session.getSnapshot().run.working) return;
      if (!conversation.resumable) replace(conversation.state().messages, true);
      return act(request, (session) => session.resume());
    },
    setMessages(next) {
      const { messages } = conversation.state();
      const history = typeof next === 'function' ? next(messages) : next;
      if (history !== messages) replace(history);
    },
    addToolOutput,
    addToolResult: addToolOutput,
    addToolApprovalResponse: async ({ id, approved, reason, options }) =>
      answer(
        (toolCallId, approvalId = toolCallId) => approvalId === id,
        options,
        (session, toolCallId) => (approved ? session.approve(toolCallId) : session.reject(toolCallId, reason)),
      ),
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
      return () => {
        holders--;
        // StrictMode mounts again at once. A run that can be resumed is left to go on.
        queueMicrotask(() => holders === 0 && !options().resume && halt());
      };
    },
  };
}
