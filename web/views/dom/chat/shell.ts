// A panel that opens over a page from a button in its corner: a popup, or a sidebar that the page makes room for.
import { callPage } from '../../../session/callbacks.ts';
import type { SnapshotSource } from '../../../session/types.ts';
import { button, el, focusedNear, iconButton, whenChanged, withAttributes, withIcon } from '../base/elements.ts';
import { isTouchScreen } from '../base/text-entry.ts';
import type { Mounted } from '../thread/context.ts';
import { type MountedChat, mountChat } from './chat.ts';
import type { ChatOptions } from './context.ts';
import { type ChatStrings, chatStrings } from './strings.ts';

export interface ShellOptions {
  /** In the panel's header. */
  title?: string;
  /** Whether it starts open. */
  open?: boolean;
  onOpenChange?(open: boolean): void;
  strings?: Partial<ChatStrings>;
}

export interface MountedShell extends Mounted {
  /** Where the content goes. It stays mounted while the panel is closed. */
  readonly body: HTMLElement;
  open: boolean;
  /** Takes a new `title` and `strings`. */
  label(options: ShellOptions): void;
  /** Marks the closed panel's button while this conversation waits for the user. Gives the function that ends that. */
  watch(store: SnapshotSource): () => void;
}

/** As in shell.css. Below this the panel covers the page, and so has to be modal. */
const NARROW = '(width < 40rem)';
const SIDEBAR_ROOM = 'var(--rg-sidebar-width, 26rem)';

export function mountShell(parent: ParentNode, kind: 'popup' | 'sidebar', options: ShellOptions = {}): MountedShell {
  let strings = chatStrings;
  const narrow = globalThis.matchMedia?.(NARROW);
  const page = document.documentElement.style;
  const ownPadding = page.paddingInlineEnd;
  let isOpen = false;
  let waits = false;

  const launcher = withIcon(
    'chat',
    button('launcher', '', () => change(!isOpen)),
  );
  const close = iconButton('remove', strings.closeChat, () => change(false));
  const body = el('div', 'shell-body');
  const heading = el('h2', 'shell-title');
  const header = el('div', 'shell-header', heading, close);
  const panel = el('dialog', 'panel', header, body);
  const element = el('div', `root shell ${kind}`, launcher, panel);

  function drawLauncher(): void {
    const label = waits && !isOpen ? strings.openChatWaiting : strings.openChat;
    withAttributes(launcher, {
      'aria-label': label,
      title: label,
      'aria-expanded': isOpen,
      'data-waiting': waits || undefined,
    });
  }

  function label(given: ShellOptions): void {
    strings = { ...chatStrings, ...given.strings };
    heading.textContent = given.title ?? strings.shellTitle;
    withAttributes(panel, { 'aria-label': heading.textContent });
    withAttributes(close, { 'aria-label': strings.closeChat, title: strings.closeChat });
    drawLauncher();
  }

  /** Opens the panel in the way that the screen's width calls for, without taking the focus where it can be left. */
  function draw(): void {
    const focused = focusedNear(element) as HTMLElement | null;
    const isModal = Boolean(narrow?.matches);
    if (panel.open) panel.close?.();
    if (isOpen && isModal) panel.showModal();
    else panel.toggleAttribute('open', isOpen);
    if (isOpen && panel.contains(focused)) focused?.focus();
    if (kind === 'sidebar') page.paddingInlineEnd = isOpen && !isModal ? SIDEBAR_ROOM : ownPadding;
    drawLauncher();
  }

  function setOpen(open: boolean): void {
    if (open === isOpen) return;
    const hadFocus = element.contains(focusedNear(element));
    isOpen = open;
    draw();
    if (!open && hadFocus) launcher.focus();
    // On a touch screen, the composer's focus would bring up a keyboard that nobody asked for.
    if (open) ((!isTouchScreen() && body.querySelector('textarea')) || close).focus();
  }

  function change(open: boolean): void {
    setOpen(open);
    callPage(() => options.onOpenChange?.(open));
  }

  panel.onkeydown = (event) => {
    // An editor or a menu inside may have used this Escape, and gone.
    const isTaken = event.defaultPrevented || !(event.target as Node).isConnected;
    if (event.key !== 'Escape' || event.isComposing) return;
    event.preventDefault();
    if (!isTaken) change(false);
  };
  // A phone's Back button closes a modal dialog by itself.
  panel.onclose = () => void (isOpen && !panel.open && change(false));

  label(options);
  parent.append(element);
  isOpen = Boolean(options.open);
  draw();
  narrow?.addEventListener('change', draw);
  return {
    body,
    label,
    get open() {
      return isOpen;
    },
    set open(open) {
      setOpen(open);
    },
    watch(store) {
      const mark = whenChanged((blocked: boolean) => {
        waits = blocked;
        drawLauncher();
      });
      const look = () => mark(Boolean(store.getSnapshot().run.blocker));
      look();
      return store.subscribe(look);
    },
    dispose() {
      narrow?.removeEventListener('change', draw);
      isOpen = false;
      draw();
      element.remove();
    },
  };
}

export type MountedPanel = MountedChat & Pick<MountedShell, 'open'>;

function mountInShell(
  kind: 'popup' | 'sidebar',
  parent: ParentNode,
  store: SnapshotSource,
  options: ChatOptions & ShellOptions,
) {
  const shell = mountShell(parent, kind, options);
  const { composer, update, dispose } = mountChat(shell.body, store, options);
  const stops = [shell.watch(store), dispose, shell.dispose];
  return Object.assign(shell, {
    composer,
    update,
    dispose() {
      for (const stop of stops) stop();
    },
  });
}

/** The whole chat, in a window above a button in the page's corner. */
export const mountPopup = (
  parent: ParentNode,
  store: SnapshotSource,
  options: ChatOptions & ShellOptions = {},
): MountedPanel => mountInShell('popup', parent, store, options);

/** The whole chat, in a column at the page's side. */
export const mountSidebar = (
  parent: ParentNode,
  store: SnapshotSource,
  options: ChatOptions & ShellOptions = {},
): MountedPanel => mountInShell('sidebar', parent, store, options);
