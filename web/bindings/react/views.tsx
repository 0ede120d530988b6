// The DOM views as components. They draw outside React, so growing text renders no component.
import { type ComponentType, forwardRef, type ReactNode, type Ref } from 'react';
import type { DataPart, ToolPart } from '../../session/snapshot.ts';
import type { SnapshotSource } from '../../session/types.ts';
import { mountChat, mountComposer } from '../../views/dom/chat/chat.ts';
import type { ChatOptions, Composer as ComposerHandle } from '../../views/dom/chat/context.ts';
import type { ThreadOptions } from '../../views/dom/thread/context.ts';
import { mountThread } from '../../views/dom/thread/thread.ts';
import { Host, type HostProps } from './host.tsx';
import type { Components, ToolCard } from './pieces.tsx';
import type { SlotProps } from './portals.tsx';
import { Transcript } from './transcript.tsx';

interface ViewProps<Metadata> extends HostProps {
  /** A session, or a reducer. */
  session: SnapshotSource<Metadata>;
  /** Each takes the place of a stock piece or a Markdown element. */
  components?: Components<Metadata>;
  /** By tool name: takes the place of the call's card. False hides it while it needs nothing of the reader. */
  toolCards?: Record<string, ToolCard>;
  /** By tool name: shown below the call's card. */
  tools?: Record<string, ComponentType<SlotProps<ToolPart>>>;
  /** By tool name: shown in the approval card, above the arguments. */
  approvals?: Record<string, ComponentType<SlotProps<ToolPart>>>;
  /** By name: takes the place of a data part's plain card. */
  data?: Record<string, ComponentType<SlotProps<DataPart>>>;
}

type PropsFor<Options, Metadata> = ViewProps<Metadata> & Omit<Options, keyof ViewProps<Metadata> | 'pieces'>;
export type ThreadProps<Metadata = unknown> = PropsFor<ThreadOptions, Metadata>;
export type ChatProps<Metadata = unknown> = PropsFor<ChatOptions, Metadata>;

/** `forwardRef`, which React 18 needs, would lose the type argument. */
type WithComposer = <Metadata = unknown>(props: ChatProps<Metadata> & { ref?: Ref<ComposerHandle> }) => ReactNode;

/** The whole chat. It fills its parent's height. Its `ref` is the composer. */
export const Chat = /* @__PURE__ */ forwardRef<ComposerHandle, ChatProps>(function Chat(
  { session, className = '', ...props },
  ref,
) {
  return (
    <Host {...props} source={session} composerRef={ref} className={`rg-fill ${className}`} mount={mountChat}>
      <div className="rg-root rg-chat">
        <div className="rg-scroller">
          <div className="rg-column">
            <Transcript {...props} session={session} />
          </div>
        </div>
      </div>
    </Host>
  );
}) as WithComposer;

/** The messages, the run's status and whatever waits for the user. */
export function Thread<Metadata = unknown>({ session, ...props }: ThreadProps<Metadata>) {
  return (
    <Host {...props} source={session} mount={mountThread}>
      <Transcript {...props} session={session} />
    </Host>
  );
}

/** The text box, with its queue, suggestions and attachments. */
export const Composer = /* @__PURE__ */ forwardRef<ComposerHandle, ChatProps>(function Composer(
  { session, ...props },
  ref,
) {
  return <Host {...props} source={session} composerRef={ref} mount={mountComposer} />;
}) as WithComposer;
