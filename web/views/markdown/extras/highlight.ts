import type { GrammarState, HighlighterCore, LanguageInput, ThemedToken } from 'shiki/core';
import { make } from '../elements.ts';
import { selectedRange } from '../selection.ts';
import type { MarkdownCodeBlock, MarkdownExtra } from '../view-options.ts';

export interface HighlightOptions {
  /** Grammars by the name that a fence gives, over those that come with Shiki. */
  languages?: Record<string, LanguageInput>;
}

const THEME = 'runglass';
const PLAIN = 'var(--rg-code-foreground)';
const SLICE_MS = 6;
const LINE_LENGTH_MAX = 1000;

interface Progress {
  /** The first group of lines that may hold plain text. */
  group?: Element | undefined;
  state?: GrammarState | undefined;
  isRunning: boolean;
}

/** Colours code a line at a time, with Shiki. The library and each grammar load when they are first needed. */
export function highlight({ languages }: HighlightOptions = {}): MarkdownExtra {
  let loading: Promise<HighlighterCore> | undefined;
  const grammars = new Map<string, Promise<HighlighterCore | undefined>>();
  const progresses = new WeakMap<MarkdownCodeBlock, Progress>();

  async function load(language: string): Promise<HighlighterCore | undefined> {
    const known: Record<string, LanguageInput> = { ...(await import('shiki/langs')).bundledLanguages, ...languages };
    if (!Object.hasOwn(known, language)) return undefined;
    loading ??= createHighlighter();
    const highlighter = await loading;
    await highlighter.loadLanguage(known[language] as LanguageInput);
    return highlighter;
  }

  async function run(block: MarkdownCodeBlock, language: string, progress: Progress): Promise<void> {
    if (!grammars.has(language)) grammars.set(language, load(language));
    const highlighter = await grammars.get(language);
    if (!highlighter) return;
    // This runs in tasks of its own, so that neither colouring nor reading the selection delays the frame that drew.
    while (nextLine(block, progress)) {
      await new Promise((resolve) => setTimeout(resolve));
      const selected = selectedRange(block.code);
      const deadline = performance.now() + SLICE_MS;
      for (let line = nextLine(block, progress); line; line = nextLine(block, progress)) {
        const { tokens, grammarState } = highlighter.codeToTokens(line.text, {
          lang: language,
          theme: THEME,
          tokenizeMaxLineLength: LINE_LENGTH_MAX,
          // A slow device would otherwise leave the first line plain, while its patterns compile.
          tokenizeTimeLimit: 0,
          ...(progress.state && { grammarState: progress.state }),
        });
        progress.state = grammarState ?? progress.state;
        replaceStart(line.plain, [...(tokens[0] ?? []), { content: '\n', offset: 0 }], selected);
        if (performance.now() > deadline) break;
      }
    }
    progress.isRunning = false;
  }

  return {
    code(block) {
      const progress = progresses.get(block) ?? { isRunning: false };
      if (!block.language || progress.isRunning) return;
      progress.isRunning = true;
      progresses.set(block, progress);
      run(block, block.language.toLowerCase(), progress).catch(console.error);
    },
  };
}

async function createHighlighter(): Promise<HighlighterCore> {
  const [shiki, engine] = await Promise.all([import('shiki/core'), import('shiki/engine/javascript')]);
  return shiki.createHighlighterCore({
    themes: [shiki.createCssVariablesTheme({ name: THEME, variablePrefix: '--rg-code-' })],
    engine: engine.createJavaScriptRegexEngine({ forgiving: true }),
  });
}

/** Finds the next line to colour. Only the text node at the end of a group can still be plain. */
function nextLine(block: MarkdownCodeBlock, progress: Progress): { plain: Text; text: string } | undefined {
  let group = progress.group ?? block.code.firstElementChild;
  while (group?.nextElementSibling && !(group.lastChild as Text).length) group = group.nextElementSibling;
  if (!group) return undefined;
  progress.group = group;
  const plain = group.lastChild as Text;
  const end = plain.data.indexOf('\n');
  return end < 0 ? undefined : { plain, text: plain.data.slice(0, end) };
}

/** Moves the tokens' text out of `plain` into nodes before it, and any end of the selection with it. */
function replaceStart(plain: Text, tokens: ThemedToken[], range: Range | undefined): void {
  for (const { content, color } of tokens) {
    const text = plain.ownerDocument.createTextNode(content);
    const span = color && color !== PLAIN ? make(plain.parentElement as Element, 'span', '', text) : undefined;
    span?.style.setProperty('color', color as string);
    plain.before(span ?? text);
    if (range?.startContainer === plain && range.startOffset < text.length) range.setStart(text, range.startOffset);
    if (range?.endContainer === plain && range.endOffset < text.length) range.setEnd(text, range.endOffset);
    plain.deleteData(0, text.length);
  }
}
