// What came with AI SDK 5. Imported by name, an older SDK would fail with no word of what is needed.
import * as ai from 'ai';

export function sdk() {
  if (!ai.DefaultChatTransport) throw new Error('Runglass: useChat needs the package `ai` in version 5 or later.');
  return {
    DefaultChatTransport: ai.DefaultChatTransport,
    convertFileListToFileUIParts: ai.convertFileListToFileUIParts,
    generateId: ai.generateId,
  };
}
