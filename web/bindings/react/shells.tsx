import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { createPortal } from 'react-dom';
import type { SnapshotSource } from '../../session/types.ts';
import { type MountedShell, mountShell, type ShellOptions } from '../../views/dom/chat/shell.ts';
import { useIsServerHtml } from './hooks.ts';
import { type HostProps, useClassNames } from './host.tsx';
import { shapeOf, useLatest, withLatestFunctions } from './latest.ts';

export interface ShellProps extends ShellOptions, HostProps {
  /** Opens or closes the panel whenever it changes. */
  open?: boolean;
  /** With it, the closed panel's button shows when the agent waits for the user. */
  session?: SnapshotSource;
  children?: ReactNode;
}

function Shell({
  kind,
  open,
  session,
  children,
  className,
  style,
  classNames,
  ...options
}: ShellProps & { kind: 'popup' | 'sidebar' }) {
  const host = useRef<HTMLDivElement>(null);
  const [shell, setShell] = useState<MountedShell>();
  const latest = useLatest(options);

  // biome-ignore lint/correctness/useExhaustiveDependencies: only the first `open` is an option.
  useLayoutEffect(() => {
    const mounted = mountShell(host.current as HTMLElement, kind, {
      open,
      onOpenChange: (isOpen) => latest.current.onOpenChange?.(isOpen),
    });
    setShell(mounted);
    return mounted.dispose;
  }, [kind]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the options are compared by shape.
  useLayoutEffect(() => shell?.label(withLatestFunctions(() => latest.current)), [shell, shapeOf(options)]);
  useLayoutEffect(() => session && shell?.watch(session), [shell, session]);
  useLayoutEffect(() => {
    if (shell && open !== undefined) shell.open = open;
  }, [shell, open]);
  useClassNames(() => host.current, classNames);

  return (
    <div ref={host} className={className} style={style}>
      {shell && createPortal(children, shell.body)}
    </div>
  );
}

/** Shows its children in a window that a button in the page's corner opens. */
export const Popup = (props: ShellProps) => (useIsServerHtml() ? null : <Shell {...props} kind="popup" />);

/** Shows its children in a column at the page's side. */
export const Sidebar = (props: ShellProps) => (useIsServerHtml() ? null : <Shell {...props} kind="sidebar" />);
