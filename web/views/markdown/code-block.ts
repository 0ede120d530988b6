import { copyText } from '../dom/base/clipboard.ts';
import { addGroup, guarded, make, makeButton, stringOf } from './elements.ts';
import type { MarkdownCodeBlock, MarkdownViewOptions } from './view-options.ts';

// Lines go into groups that the browser can skip while they are off screen. Each group costs a little on every frame,
// and the last one costs more the longer it is. This size balances the two.
const LINES_IN_GROUP = 48;
const COPIED_MS = 1500;

export class CodeBlock implements MarkdownCodeBlock {
  readonly element: HTMLElement;
  readonly code: HTMLElement;
  readonly language: string;
  text = '';
  closed = false;
  readonly #options: MarkdownViewOptions;
  #linesLeft = 0;

  constructor(root: Element, className: string, options: MarkdownViewOptions) {
    this.#options = options;
    this.language = className.slice('language-'.length);
    this.code = make(root, 'code', className);
    const pre = make(root, 'pre', '', this.code);
    pre.tabIndex = 0;
    const copy = makeButton(root, 'rg-code-copy', () => this.#copy(copy), stringOf(options, 'copy'));
    const bar = make(root, 'div', 'rg-code-bar', make(root, 'span', '', this.language), copy);
    this.element = make(root, 'div', 'rg-code', bar, pre);
  }

  append(text: string): void {
    this.text += text;
    for (let start = 0, end = 0; start < text.length; start = end) {
      if (this.#linesLeft === 0) {
        addGroup(this.code, make(this.code, 'span'));
        this.#linesLeft = LINES_IN_GROUP;
      }
      while (end < text.length && this.#linesLeft > 0) {
        end = text.indexOf('\n', end) + 1;
        if (end === 0) end = text.length;
        else this.#linesLeft--;
      }
      const group = this.code.lastChild as Element;
      if (group.lastChild?.nodeName === '#text') (group.lastChild as Text).appendData(text.slice(start, end));
      else group.append(text.slice(start, end));
    }
    this.#tellExtras();
  }

  close(): void {
    this.closed = true;
    const own = guarded(() => this.#options.renderers?.code?.({ language: this.language, text: this.text }));
    if (own) this.element.replaceWith(own);
    else this.#tellExtras();
  }

  #tellExtras(): void {
    for (const extra of this.#options.extras ?? []) guarded(() => extra.code?.(this));
  }

  async #copy(button: HTMLElement): Promise<void> {
    const copied = await copyText(this.text.replace(/\n$/, ''));
    // The reader can still copy a selection.
    if (!copied) this.code.ownerDocument.getSelection()?.selectAllChildren(this.code);
    button.textContent = stringOf(this.#options, copied ? 'copied' : 'copyFailed');
    setTimeout(() => button.replaceChildren(stringOf(this.#options, 'copy')), COPIED_MS);
  }
}
