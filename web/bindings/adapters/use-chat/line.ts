// What a chat needs from the place where its runs happen: the app's transport, or a thread on the server.
import type { ChatRequestOptions, UIMessage } from 'ai';
import type { Session } from '../../../session/types.ts';
import type { UseChatOptions } from './types.ts';

/** A regeneration also names the message as the app did, or none. */
export type RequestOptions = ChatRequestOptions & { messageId?: string };

export interface Line {
  readonly session: Session;
  /** Whether a response is still being read. Parts may follow its `finish`. */
  isOpen(): boolean;
  hangUp(): void;
  /** What the transport threw for the latest request. */
  cause?(): Error | undefined;
  /** Called for each new snapshot, before the app's callbacks. */
  review?(): void;
}

export interface LineHost<UI extends UIMessage> {
  readonly id: string;
  options(): UseChatOptions<UI>;
  /** The request options of the latest action. They apply to every request that follows from it. */
  request(): RequestOptions;
  /** A response is on its way. With `followsOne`, the one before has come to its end. */
  began(followsOne?: boolean): void;
  /** Something has changed that the session's listeners may not hear of. */
  changed(): void;
  /** Shows an error that is not a run's, or takes it away. */
  troubled(error?: Error): void;
}
