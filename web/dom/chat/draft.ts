import type { ChatOptions } from './context.ts';

/** A storage that is full or forbidden costs only the copy: the text stays in the composer. */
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
