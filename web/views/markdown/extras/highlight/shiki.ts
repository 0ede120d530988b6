import type { Shiki } from './tokenizer.ts';

export const SHIKI_MODULES = ['shiki/core', 'shiki/engine/javascript'];

export const importShiki = (): Promise<Shiki> => Promise.all([import('shiki/core'), import('shiki/engine/javascript')]);
