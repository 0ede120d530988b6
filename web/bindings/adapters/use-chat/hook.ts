import type { UIMessage } from 'ai';
import { useEffect, useState } from 'react';
import { useLatest } from '../../react/latest.ts';
import { useSyncExternalStore } from '../../react/peer.ts';
import { createChat } from './chat.ts';
import { sdk } from './peer.ts';
import type { UseChatHelpers, UseChatOptions } from './types.ts';

/** Takes the place of `useChat` from `@ai-sdk/react`. A new `id` or `server` starts a new chat. */
export function useChat<UI extends UIMessage = UIMessage>(options: UseChatOptions<UI> = {}): UseChatHelpers<UI> {
  if ('chat' in options) throw new TypeError('Runglass: useChat takes no `chat`. Share its result through a context.');
  // Throws if the app's SDK is too old.
  sdk();
  const latest = useLatest(options);

  function create() {
    const { id, server } = options;
    // After `id` has changed, the earlier chat goes on with the options that it last had.
    let own = options;
    const chat = createChat(() => {
      if (latest.current.id === id && latest.current.server === server) own = latest.current;
      return own;
    });
    return { id, server, chat };
  }

  let [held, hold] = useState(create);
  if (held.id !== options.id || held.server !== options.server) {
    held = create();
    hold(held);
  }
  const { chat } = held;
  const { resume } = options;
  useEffect(() => {
    if (resume) chat.resumeOnce();
    return chat.hold();
  }, [chat, resume]);
  return { ...useSyncExternalStore(chat.subscribe, chat.getState, chat.getState), ...chat.actions };
}
