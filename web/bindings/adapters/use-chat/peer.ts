// The exports that need AI SDK 5 or later. They are looked up at run time, because a named import from an older SDK
// would fail without saying which version is needed.
import * as ai from 'ai';

export function sdk() {
  if (!ai.DefaultChatTransport) throw new Error('Runglass: useChat needs the package `ai` in version 5 or later.');
  return {
    DefaultChatTransport: ai.DefaultChatTransport,
    convertFileListToFileUIParts: ai.convertFileListToFileUIParts,
    generateId: ai.generateId,
  };
}
