import type { AbstractChat, ChatInit, UIMessage } from 'ai';
import type { SessionOptions } from '../../../session/options.ts';
import type { Session } from '../../../session/types.ts';
import type { Confirm } from '../redo.ts';

export interface UseChatOptions<UI extends UIMessage = UIMessage>
  extends Pick<ChatInit<UI>, 'id' | 'messages' | 'transport' | 'onToolCall' | 'onData' | 'onFinish' | 'onError'>,
    Pick<SessionOptions, 'cancel' | 'lookup' | 'tools'> {
  /** The URL of a server kit that keeps the thread `id`. The transport then only lends its headers, `fetch` and `body`. */
  server?: string;
  /** Looks for a live run on mount, and rejoins one whose connection drops. */
  resume?: boolean;
  /** By default, the browser's own dialog asks. */
  onConfirm?: Confirm;
  /** Not read: the turn goes on once every open call has its answer. */
  sendAutomaticallyWhen?: ChatInit<UI>['sendAutomaticallyWhen'];
  /** Not read: updates come at most once a frame. */
  throttle?: number;
  experimental_throttle?: number;
}

export interface ChatState<UI extends UIMessage> extends Pick<AbstractChat<UI>, 'messages' | 'status' | 'error'> {
  /** The session behind the hook. `setMessages` replaces it. */
  session: Session;
}

export interface ChatActions<UI extends UIMessage>
  extends Pick<
    AbstractChat<UI>,
    | 'id'
    | 'sendMessage'
    | 'regenerate'
    | 'stop'
    | 'resumeStream'
    | 'addToolOutput'
    | 'addToolResult'
    | 'addToolApprovalResponse'
    | 'clearError'
  > {
  setMessages(messages: UI[] | ((messages: UI[]) => UI[])): void;
}

export type UseChatHelpers<UI extends UIMessage = UIMessage> = ChatState<UI> & ChatActions<UI>;
