import type { ChatOptions } from './context.ts';

/** Saves a thread's unsent text. If storage is full or forbidden, the text still stays in the composer. */
export function draftOf(threadId: string, storage: ChatOptions['drafts']) {
  const key = `runglass:draft:${threadId}`;
  function use<Result>(access: (drafts: Exclude<ChatOptions['drafts'], false | undefined>) => Result) {
    try {
      return storage === false ? undefined : access(storage ?? sessionStorage);
    } catch {
      return undefined;
    }
  }
  return {
    load: () => use((drafts) => drafts.getItem(key)) ?? '',
    save: (text: string) => use((drafts) => (text ? drafts.setItem(key, text) : drafts.removeItem(key))),
  };
}
