// The worker for a page whose bundler, if it has one, makes no workers. The page imports this only to learn its address.
import { answerCalls, WORKER_NAME } from './messages.ts';
import { importShiki } from './shiki.ts';
import type { Shiki } from './tokenizer.ts';

export const address = import.meta.url;

const importAt = (url: string) => import(/* webpackIgnore: true */ /* @vite-ignore */ url);

if (typeof document === 'undefined' && self.name === WORKER_NAME) {
  answerCalls((addresses) =>
    addresses.length > 0 ? (Promise.all(addresses.map(importAt)) as Promise<Shiki>) : importShiki(),
  );
}
