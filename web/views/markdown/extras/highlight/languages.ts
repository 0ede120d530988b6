// Finds a fence's grammar, and hands it to a tokenizer. The page fetches it, as only its bundler knows from where.
import type { LanguageInput, LanguageRegistration } from 'shiki/core';
import type { Tokenizer } from './tokenizer.ts';
import { tokenizerInPage, tokenizerInWorker } from './tokenizers.ts';

export interface HighlightOptions {
  /** Grammars by the name that a fence gives, over those that come with Shiki. */
  languages?: Record<string, LanguageInput>;
  /** With `false` no worker is tried, so a CSP that forbids one has nothing to report. */
  worker?: boolean;
}

export interface Language {
  tokenizer: Tokenizer;
  /** Names the grammars that are loaded together, so that one view's own do not change another's colours. */
  set: string;
  name: string;
}

const loaded = /* @__PURE__ */ new Map<string, Promise<Language | undefined>>();

/** Gives nothing for a language that has no grammar. */
export function loadLanguage(name: string, { languages = {}, worker = true }: HighlightOptions) {
  const set = Object.keys(languages).join();
  const key = `${worker} ${set} ${name}`;

  async function load(): Promise<Language | undefined> {
    const isOwn = Object.hasOwn(languages, name);
    const known: Record<string, LanguageInput> = isOwn ? languages : (await import('shiki/langs')).bundledLanguages;
    if (!Object.hasOwn(known, name)) return undefined;
    const starting = worker ? tokenizerInWorker() : undefined;
    const grammars = await grammarsOf(known[name] as LanguageInput);
    const tokenizer = (!(isOwn && isCompiled(grammars)) && (await starting)) || (await tokenizerInPage());
    return { tokenizer, set, name: await tokenizer.load(set, name, grammars) };
  }

  if (!loaded.has(key)) loaded.set(key, load());
  return loaded.get(key) as Promise<Language | undefined>;
}

async function grammarsOf(input: LanguageInput): Promise<LanguageRegistration[]> {
  const module = await (typeof input === 'function' ? input() : input);
  return ['default' in module ? module.default : module].flat();
}

/** A precompiled grammar holds subclasses of RegExp, which would not survive the way to a worker. */
function isCompiled(value: unknown): boolean {
  return value instanceof RegExp || (typeof value === 'object' && Object.values(value ?? {}).some(isCompiled));
}
