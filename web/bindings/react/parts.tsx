// Unstyled parts, for a chat whose markup is all the page's own.
import { type ButtonHTMLAttributes, type ComponentType, memo } from 'react';
import type { AllowedAction, Message } from '../../session/snapshot.ts';
import type { Session, SnapshotSource, UserAction } from '../../session/types.ts';
import { useMessage, useMessageKeys, useSelector } from './hooks.ts';

export interface MessagesProps<Metadata = unknown> {
  session: SnapshotSource<Metadata>;
  /** Rendered for each message, and again only when that message changes. */
  component: ComponentType<{ message: Message<Metadata> }>;
}

const Row = /* @__PURE__ */ memo(function Row({
  session,
  component: Content,
  messageKey,
}: MessagesProps & { messageKey: number }) {
  const message = useMessage(session, messageKey);
  return message && <Content message={message} />;
});

export function Messages<Metadata = unknown>({ session, component }: MessagesProps<Metadata>) {
  return useMessageKeys(session).map((key) => (
    <Row key={key} messageKey={key} session={session} component={component as MessagesProps['component']} />
  ));
}

export interface ActionButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  session: Session;
  action: UserAction & { type: AllowedAction };
}

/** Dispatches its action, and is disabled while the core does not allow it. */
export function ActionButton({ session, action, disabled, onClick, ...attributes }: ActionButtonProps) {
  const allowed = useSelector(session, (snapshot) => snapshot.run.allowed.includes(action.type));
  return (
    <button
      type="button"
      {...attributes}
      disabled={disabled || !allowed}
      onClick={(event) => {
        onClick?.(event);
        if (!event.defaultPrevented) void session.dispatch(action);
      }}
    />
  );
}
