// The DOM views as components. They draw outside React, so growing text renders no component.
import { type ComponentType, type CSSProperties, type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import type { DataPart, ToolPart } from '../../session/snapshot.ts';
import type { Store } from '../../session/types.ts';
import { mountChat, mountComposer } from '../../views/dom/chat/chat.ts';
import type { ChatOptions } from '../../views/dom/chat/context.ts';
import type { Mounted, ThreadOptions } from '../../views/dom/thread/context.ts';
import { mountThread } from '../../views/dom/thread/thread.ts';
import { useIsServerHtml } from './hooks.ts';
import { shapeOf, useLatest, withLatestFunctions } from './latest.ts';
import { createPortals, Portals, type SlotProps } from './portals.tsx';
import { Transcript } from './transcript.tsx';

interface ViewProps {
  /** A session, or a reducer. */
  session: Store;
  className?: string;
  style?: CSSProperties;
  /** By tool name: shown below the call's card. */
  tools?: Record<string, ComponentType<SlotProps<ToolPart>>>;
  /** By tool name: shown in the approval card, above the arguments. */
  approvals?: Record<string, ComponentType<SlotProps<ToolPart>>>;
  /** By name: takes the place of a data part's plain card. */
  data?: Record<string, ComponentType<SlotProps<DataPart>>>;
}

export type ThreadProps = ViewProps & Omit<ThreadOptions, keyof ViewProps>;
export type ChatProps = ViewProps & Omit<ChatOptions, keyof ViewProps>;

interface HostProps extends ChatProps {
  mount(parent: HTMLElement, store: Store, options: ChatOptions): Mounted;
  /** What the server renders. */
  children?: ReactNode;
}

function Mount({ mount, session, className, style, tools, approvals, data, ...options }: HostProps) {
  const host = useRef<HTMLDivElement>(null);
  const [portals] = useState(createPortals);
  const components = { tools, approvals, data };
  const latest = useLatest({ options, components });
  const shape = shapeOf([options, Object.values(components).map((table) => Object.keys(table ?? {}))]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new shape of the options calls for a new view.
  useLayoutEffect(() => {
    const slots = portals.slotsFor(latest.current.components);
    return mount(host.current as HTMLElement, session, {
      ...withLatestFunctions(() => latest.current.options),
      ...slots,
    }).dispose;
  }, [mount, session, shape]);

  return (
    <>
      <div ref={host} className={className} style={style} />
      <Portals portals={portals} components={components} />
    </>
  );
}

function Host({ children, ...props }: HostProps) {
  if (!useIsServerHtml()) return <Mount {...props} />;
  return (
    <div className={props.className} style={props.style}>
      {children}
    </div>
  );
}

/** The whole chat. It fills its parent's height. */
export function Chat({ className = '', ...props }: ChatProps) {
  return (
    <Host {...props} className={`rg-fill ${className}`} mount={mountChat}>
      <div className="rg-root rg-chat">
        <div className="rg-scroller">
          <div className="rg-column">
            <Transcript {...props} />
          </div>
        </div>
      </div>
    </Host>
  );
}

/** The messages, the run's status and whatever waits for the user. */
export function Thread(props: ThreadProps) {
  return (
    <Host {...props} mount={mountThread}>
      <Transcript {...props} />
    </Host>
  );
}

/** The text box, with its queue, suggestions and attachments. */
export function Composer(props: ChatProps) {
  return <Host {...props} mount={mountComposer} />;
}
