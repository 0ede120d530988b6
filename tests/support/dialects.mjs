// For each protocol: `speaker()` makes its events, `frame` writes one, and `history` reads a request.
import { test } from 'node:test';
import agUi from './dialects/ag-ui.mjs';
import aiSdk from './dialects/ai-sdk.mjs';

export { assertLines } from './dialects/speaker.mjs';

export const dialects = { 'ai-sdk': aiSdk, 'ag-ui': agUi };

/** Runs the test on each protocol whose dialect has all of the words in `needs`. */
export function onEach(title, needs, body) {
  for (const [protocol, dialect] of Object.entries(dialects)) {
    const speaker = dialect.speaker();
    if (needs.every((word) => speaker[word] ?? dialect[word])) test(`${title} (${protocol})`, (t) => body(t, protocol));
  }
}
