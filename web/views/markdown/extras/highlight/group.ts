// Puts colours into one group of a code block's lines. Offsets count from the start of the block.
import { keepingSelection } from '../../selection.ts';
import type { Run } from './tokenizer.ts';

export class ColouredGroup {
  readonly element: Element;
  /** Known once no more text can come. */
  end: number | undefined;
  /** The lines before this have their final colours. */
  settled: number;
  /** From `settled` to here is the unfinished line, whose colours may yet change. */
  coloured: number;
  readonly #start: number;
  #open: { node: ChildNode; colour: string }[] = [];

  constructor(element: Element, start: number) {
    this.element = element;
    this.#start = this.settled = this.coloured = start;
  }

  /** Gives where the next group starts. */
  close(): number {
    this.end ??= this.#start + (this.element.textContent as string).length;
    return this.end;
  }

  /** The runs begin at `settled`. What they do not reach stays in the text node at the end, where new text goes too. */
  paint(text: string, whole: Run[], open: Run[]): void {
    const plain = this.element.lastChild as Text;
    const old = this.#open;
    let at = this.settled;
    const draw = ([length, colour]: Run) => {
      const content = text.slice(at, at + length);
      at += length;
      // Most of the unfinished line keeps its colours, and so its nodes.
      const same = old[0]?.colour === colour ? old.shift() : undefined;
      if (same) rewrite((same.node.firstChild ?? same.node) as Text, content);
      else for (const { node } of old.splice(0)) node.remove();
      return same ?? { node: this.element.insertBefore(makeRun(plain.ownerDocument, content, colour), plain), colour };
    };
    keepingSelection(this.element, () => {
      whole.forEach(draw);
      this.settled = at;
      this.#open = open.map(draw);
      for (const { node } of old) node.remove();
      plain.deleteData(0, at - this.coloured);
      this.coloured = at;
    });
  }
}

function rewrite(node: Text, content: string): void {
  if (node.length !== content.length || node.data !== content) node.data = content;
}

/** Copies of one span share its parsed style. */
const spans = /* @__PURE__ */ new Map<string, HTMLElement>();

function makeRun(page: Document, content: string, colour: string): ChildNode {
  if (!colour) return page.createTextNode(content);
  if (!spans.has(colour)) {
    const model = page.createElement('span');
    model.style.setProperty('color', colour);
    spans.set(colour, model);
  }
  const span = page.importNode(spans.get(colour) as HTMLElement);
  span.textContent = content;
  return span;
}
