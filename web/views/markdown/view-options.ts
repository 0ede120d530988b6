import type { MarkdownOptions } from './options.ts';

export interface MarkdownView {
  push(text: string): void;
  /** The text is complete. Its last piece may be given here, which is the cheapest way to show a finished text. */
  end(text?: string): void;
  /** The text was cut off, and keeps the look it has. */
  stop(): void;
  /** Rewrites the whole text, which may then go on growing. */
  set(text: string): void;
  /** Frees the view and empties its element. */
  dispose(): void;
}

/** Each is called once its node is complete. It gives the element to show, or nothing to keep the default. */
export interface MarkdownRenderers {
  code?(block: { language: string; text: string }): Element | undefined;
  /** The link's text is appended to the element. */
  link?(link: { href: string; title: string; host: string }): Element | undefined;
  /** `blocked` says that the page has not listed the image's origin. */
  image?(image: { src: string; alt: string; title: string; host: string; blocked: boolean }): Element | undefined;
  math?(formula: { tex: string; display: boolean }): Element | undefined;
  /** Giving this turns `citations` on. */
  citation?(marker: { text: string; ids: string[] }): Element | undefined;
  /** Called as any other element begins. `outer` takes its place, and what it holds goes into `inner`. */
  element?(stock: HTMLElement): { outer: Element; inner: Element } | undefined;
}

export interface MarkdownCodeBlock {
  /** Holds the label, the Copy button and the `pre`. */
  readonly element: HTMLElement;
  /** Its children are groups of lines. New text goes to a text node at the end of the last group. */
  readonly code: HTMLElement;
  readonly language: string;
  readonly text: string;
  readonly closed: boolean;
}

/** Improves what has been drawn, as `highlight()`, `math()` and `mermaid()` do. */
export interface MarkdownExtra {
  /** Called whenever a code block has grown, and when it closes. */
  code?(block: MarkdownCodeBlock): void;
  /** Called with the element that holds a complete formula's source. */
  math?(element: HTMLElement, tex: string, display: boolean): void;
}

/** Stands between the text and a view, as `sentenceGate()` and `smoothReveal()` do. */
export type MarkdownFilter = (view: MarkdownView, element: HTMLElement) => MarkdownView;

export type MarkdownStrings = Record<
  | 'copy'
  | 'copied'
  | 'copyFailed'
  | 'loadImage'
  | 'table'
  | 'copyTable'
  | 'downloadCsv'
  | 'done'
  | 'notDone'
  | 'note'
  | 'tip'
  | 'important'
  | 'warning'
  | 'caution',
  string
>;

export interface MarkdownViewOptions extends MarkdownOptions {
  renderers?: MarkdownRenderers;
  extras?: readonly MarkdownExtra[];
  /** From `runglass/gate`. */
  gate?: MarkdownFilter;
  /** From `runglass/reveal`. */
  reveal?: MarkdownFilter;
  strings?: Partial<MarkdownStrings>;
}
