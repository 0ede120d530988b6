// Turns code into runs of colour. It uses no DOM, and is given Shiki, so that it runs in a worker or in the page.
import type { GrammarState, HighlighterCore, LanguageRegistration } from 'shiki/core';

export type Shiki = [core: typeof import('shiki/core'), engine: typeof import('shiki/engine/javascript')];

/** The colour is a CSS value, or empty for the text's own. */
export type Run = [length: number, colour: string];

export interface Passage {
  block: number;
  set: string;
  name: string;
  /** The block's text up to `end`, less what earlier passages have brought. */
  added: string;
  /** The start of a line. */
  start: number;
  end: number;
}

export interface Tokenizer {
  /** Gives the name to ask for the language by. */
  load(set: string, name: string, grammars: LanguageRegistration[]): Promise<string>;
  /** Gives the runs of the passage's whole lines, and those of its unfinished line. One call at a time for a block. */
  colour(passage: Passage): Promise<[whole: Run[], open: Run[]]>;
  forget(block: number): Promise<void>;
}

interface Reading {
  text: string;
  /** The grammar's state at the start of each line up to `reached`, so that any of them can be coloured later. */
  states: Map<number, GrammarState | undefined>;
  reached: number;
}

const THEME = 'runglass';
const PLAIN = 'var(--rg-code-foreground)';
const LINE_LENGTH_MAX = 1000;

/** After each `sliceMs` of work, other tasks get a turn. */
export function createTokenizer([core, engine]: Shiki, sliceMs: number): Tokenizer {
  const highlighters = new Map<string, HighlighterCore>();
  const readings = new Map<number, Reading>();
  let spentMs = 0;

  function readLine({ set, name }: Passage, line: string, grammarState: GrammarState | undefined) {
    const began = performance.now();
    const result = (highlighters.get(set) as HighlighterCore).codeToTokens(line, {
      lang: name,
      theme: THEME,
      tokenizeMaxLineLength: LINE_LENGTH_MAX,
      // A slow device would otherwise leave the first line plain, while its patterns compile.
      tokenizeTimeLimit: 0,
      ...(grammarState && { grammarState }),
    });
    spentMs += performance.now() - began;
    return { tokens: result.tokens[0] ?? [], state: result.grammarState ?? grammarState };
  }

  return {
    async load(set, name, grammars) {
      const highlighter =
        highlighters.get(set) ??
        core.createHighlighterCoreSync({
          themes: [core.createCssVariablesTheme({ name: THEME, variablePrefix: '--rg-code-' })],
          langs: [],
          engine: engine.createJavaScriptRegexEngine({ forgiving: true }),
        });
      highlighters.set(set, highlighter);
      highlighter.loadLanguageSync(grammars);
      // A grammar comes after those that it embeds.
      return highlighter.getLoadedLanguages().includes(name) ? name : (grammars.at(-1)?.name ?? name);
    },

    async colour(passage) {
      const reading: Reading = readings.get(passage.block) ?? { text: '', states: new Map(), reached: 0 };
      readings.set(passage.block, reading);
      reading.text += passage.added;
      const [whole, open]: [Run[], Run[]] = [[], []];
      for (let at = Math.min(passage.start, reading.reached); at < passage.end; ) {
        if (spentMs > sliceMs) {
          await new Promise((resolve) => setTimeout(resolve));
          spentMs = 0;
        }
        const next = reading.text.indexOf('\n', at) + 1;
        const line = reading.text.slice(at, next ? next - 1 : passage.end);
        const { tokens, state } = readLine(passage, line, reading.states.get(at));
        if (at >= passage.start) {
          for (const { content, color } of tokens) addRun(next ? whole : open, content, color);
          if (next) addRun(whole, '\n');
        }
        if (!next) break;
        reading.states.set(next, state);
        reading.reached = Math.max(reading.reached, next);
        at = next;
      }
      return [whole, open];
    },

    forget: async (block) => void readings.delete(block),
  };
}

/** Each run becomes a node to lay out and paint, so blanks join the run before them. */
function addRun(runs: Run[], text: string, color = PLAIN): void {
  const colour = color === PLAIN ? '' : color;
  const last = runs.at(-1);
  if (last && (last[1] === colour || !text.trim())) last[0] += text.length;
  else runs.push([text.length, colour]);
}
