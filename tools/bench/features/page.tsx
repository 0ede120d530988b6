// The interfaces that run in a page.
import 'runglass/element';
import 'runglass/styles.css';
import 'runglass/tools.css';
import 'runglass/trust.css';
import { createRoot } from 'react-dom/client';
import { createSession, type Session } from 'runglass';
import { mountChat, type ThreadOptions } from 'runglass/dom';
import { Chat } from 'runglass/react';
import { documents, plans } from 'runglass/tools';
import { trust } from 'runglass/trust';
import { brand } from '../browser/brand.tsx';
import { play, readySteps } from './play.ts';
import type { Script } from './scripts.ts';

type Show = (host: HTMLElement, session: Session, options: Pick<ThreadOptions, 'plugins'>) => () => void;

const inReact =
  (props?: typeof brand): Show =>
  (host, session, options) => {
    const root = createRoot(host);
    root.render(<Chat session={session} {...props} {...options} />);
    return () => root.unmount();
  };

const plugins = { trust, plans: () => plans({ tools: ['plan'] }), documents: () => documents({ tools: ['write'] }) };

const views = {
  dom: (host, session, options) => mountChat(host, session, options).dispose,
  react: inReact(),
  branded: inReact(brand),
  element(host, session, options) {
    const chat = host.appendChild(Object.assign(document.createElement('runglass-chat'), { session, options }));
    return () => chat.remove();
  },
} satisfies Record<string, Show>;

export type ViewName = keyof typeof views;

/** A step comes in a task of its own after a frame, as from a network. */
async function frame(): Promise<void> {
  await new Promise(requestAnimationFrame);
  await scheduler.yield();
}

let clear: (() => void) | undefined;

/** Clears the page, and gives the task to time. Takes a `Script` as JSON. */
function prepareScript(view: ViewName, json: string): () => Promise<void> {
  clear?.();
  const script: Script = JSON.parse(json);
  const steps = readySteps(script);
  return async () => {
    await play(
      script,
      steps,
      (options) => {
        const session = createSession(options);
        const hide = views[view](document.body, session, { plugins: script.plugin ? [plugins[script.plugin]()] : [] });
        clear = () => [hide(), session.dispose()];
        return session;
      },
      frame,
    );
    await frame();
  };
}

declare global {
  var featurePage: { prepareScript: typeof prepareScript };
}
globalThis.featurePage = { prepareScript };
