import type { SessionOptions } from '../../session/options.ts';
import { createSession } from '../../session/session.ts';
import type { Session } from '../../session/types.ts';
import { type MountedChat, mountChat } from '../../views/dom/chat/chat.ts';
import type { ChatOptions } from '../../views/dom/chat/context.ts';
import { type MountedPanel, mountPopup, mountSidebar, type ShellOptions } from '../../views/dom/chat/shell.ts';
import { fallBackToInlinedCore } from '../../wasm/inlined.ts';
import { sharedSheet } from './sheet.ts';

export interface RunglassChatElement extends HTMLElement {
  /** The session that shows. Set one to use it in place of the attributes and `sessionOptions`. */
  session: Session | undefined;
  /** What attributes cannot hold, such as tools and headers. Setting it starts a new session. */
  sessionOptions: SessionOptions | undefined;
  /** As for `mountChat`, or with the attribute `shell`, for `mountPopup` and `mountSidebar`. */
  options: (ChatOptions & ShellOptions) | undefined;
}

declare global {
  interface HTMLElementTagNameMap {
    'runglass-chat': RunglassChatElement;
  }
}

const sessionAttributes = {
  url: 'url',
  protocol: 'protocol',
  'thread-id': 'threadId',
  cancel: 'cancel',
  lookup: 'lookup',
  resume: 'resume',
  feedback: 'feedback',
} as const;

const properties = ['session', 'sessionOptions', 'options'] as const;

/** Registers the element. It does nothing on a server, or if the name is taken. */
export function defineChatElement(name = 'runglass-chat'): void {
  if (typeof customElements === 'undefined' || customElements.get(name)) return;

  class ChatElement extends HTMLElement implements RunglassChatElement {
    static observedAttributes = [...Object.keys(sessionAttributes), 'shell'];

    #root = this.attachShadow({ mode: 'open' });
    #given: Session | undefined;
    #own: Session | undefined;
    #sessionOptions: SessionOptions | undefined;
    #options: RunglassChatElement['options'];
    #chat: (MountedChat & Partial<MountedPanel>) | undefined;
    #isStale = false;

    constructor() {
      super();
      // Needed even when the page supplies a session: the single-file build has its own core, which parses its
      // Markdown.
      fallBackToInlinedCore();
      this.#root.adoptedStyleSheets = [sharedSheet()];
      // A property that was set before the element was defined hides its accessor.
      for (const property of properties.filter((key) => Object.hasOwn(this, key))) {
        const value = this[property];
        Reflect.deleteProperty(this, property);
        Reflect.set(this, property, value);
      }
    }

    get session(): Session | undefined {
      if (this.#given) return this.#given;
      this.#own ??= this.#createSession();
      return this.#own;
    }

    set session(session) {
      this.#given = session;
      this.#remount();
    }

    get sessionOptions() {
      return this.#sessionOptions;
    }

    set sessionOptions(options) {
      this.#sessionOptions = options;
      this.#dropOwnSession();
    }

    get options() {
      return this.#options;
    }

    set options(options) {
      this.#options = options;
      this.#remount();
    }

    attributeChangedCallback(name: string, before: string | null, now: string | null): void {
      if (before === now) return;
      if (name === 'shell') this.#remount();
      else this.#dropOwnSession();
    }

    connectedCallback(): void {
      this.#remount();
    }

    disconnectedCallback(): void {
      this.#remount();
    }

    #createSession(): Session | undefined {
      const attributes = Object.entries(sessionAttributes)
        .filter(([attribute]) => this.hasAttribute(attribute))
        .map(([attribute, option]) => [option, this.getAttribute(attribute)]);
      const options: SessionOptions = { ...Object.fromEntries(attributes), ...this.#sessionOptions };
      return options.url || options.transport ? createSession(options) : undefined;
    }

    /** It is not disposed, since leaving a conversation does not cancel its run. */
    #dropOwnSession(): void {
      this.#own = undefined;
      this.#remount();
    }

    /** Waits a microtask, as frameworks set attributes and properties one at a time. */
    #remount(): void {
      if (this.#isStale) return;
      this.#isStale = true;
      queueMicrotask(() => {
        this.#isStale = false;
        const open = this.#chat?.open ?? this.#options?.open;
        this.#chat?.dispose();
        const session = this.isConnected ? this.session : undefined;
        const shell = this.getAttribute('shell');
        const mount = shell === 'popup' ? mountPopup : shell === 'sidebar' ? mountSidebar : mountChat;
        this.#chat = session && mount(this.#root, session, { ...this.#options, open });
      });
    }
  }

  customElements.define(name, ChatElement);
}
