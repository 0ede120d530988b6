// Marks the unsourced sentences of a finished text, and adds its citation markers. It may split and move text nodes,
// because the Markdown view has let go of them.
import { el, withAttributes } from '../../views/dom/base/elements.ts';
import type { TextMarks } from './assess.ts';

/** The core's offsets do not count the text in these elements, nor in any that a page's renderer made. */
const UNCOUNTED = '.rg-code, .alert-title, .math, .blocked-image';

interface Piece {
  node: ChildNode;
  start: number;
  end: number;
}

/** Lists the text nodes with their offsets. An uncounted element is listed too, with a length of 0. */
function piecesOf(root: Element, rendered: WeakSet<Node>): Piece[] {
  const pieces: Piece[] = [];
  let at = 0;
  const visit = (parent: Node) => {
    for (const node of parent.childNodes) {
      if (node instanceof Element && !rendered.has(node) && !node.matches(UNCOUNTED)) visit(node);
      else {
        const start = at;
        if (node instanceof Text) at += node.length;
        pieces.push({ node, start, end: at });
      }
    }
  };
  visit(root);
  return pieces;
}

function cutAt(pieces: Piece[], offsets: number[]): Piece[] {
  const cuts = [...new Set(offsets)].sort((a, b) => b - a);
  return pieces.flatMap(({ node, start, end }) => {
    const parts: Piece[] = [];
    for (let cut = cuts.at(-1); cut !== undefined && cut < end; cut = cuts.at(-1)) {
      cuts.pop();
      if (cut <= start) continue;
      parts.push({ node, start, end: cut });
      [node, start] = [(node as Text).splitText(cut - start), cut];
    }
    return [...parts, { node, start, end }];
  });
}

/** Splitting a text node keeps the selection in it, but moving one does not. */
function keepingSelection(root: Element, move: () => void): void {
  // Chromium has a selection for each shadow root.
  const selection = (root.getRootNode() as Document).getSelection?.() ?? getSelection();
  const { anchorNode, anchorOffset = 0, focusNode, focusOffset = 0 } = selection ?? {};
  move();
  const ends = [anchorNode, focusNode];
  if (
    anchorNode?.isConnected &&
    focusNode?.isConnected &&
    ends.some((node) => node instanceof Text && root.contains(node))
  ) {
    selection?.setBaseAndExtent(anchorNode, anchorOffset, focusNode, focusOffset);
  }
}

function wrap(piece: Piece): HTMLElement {
  const wrapper = el('span', 'unsourced');
  piece.node.replaceWith(wrapper);
  wrapper.append(piece.node);
  return wrapper;
}

/** Flags each block whose whole text is unsourced, so that hiding such text leaves no empty bullet or row. */
function flagEmptied(wrappers: HTMLElement[]): Element[] {
  const sizeOf = (node: Node) => node.textContent?.replace(/\s/g, '').length ?? 0;
  const marked = new Map<Element, number>();
  for (const wrapper of wrappers) {
    for (const block of new Set([wrapper.closest('p'), wrapper.closest('li, tr, blockquote')])) {
      if (block) marked.set(block, (marked.get(block) ?? 0) + sizeOf(wrapper));
    }
  }
  const emptied = [...marked].flatMap(([block, size]) => (size === sizeOf(block) ? block : []));
  for (const block of emptied) block.toggleAttribute('data-emptied', true);
  return emptied;
}

export interface Marking {
  marks: TextMarks;
  /** What the page's renderers, and the markers' own, have made. */
  rendered: WeakSet<Node>;
  label: string;
  markerFor(citation: number): Element;
}

/** Gives the way to undo it, or nothing if the element does not show the text that was assessed. */
export function drawMarks(root: Element, { marks, rendered, label, markerFor }: Marking): (() => void) | undefined {
  const whole = piecesOf(root, rendered);
  if ((whole.at(-1)?.end ?? 0) !== marks.size) return undefined;
  const bounds = marks.unsupported.flatMap(({ start, end }) => [start, end]);
  const pieces = cutAt(whole, [...bounds, ...marks.anchors.map(({ at }) => at)]);

  const lastTexts = new Map(pieces.flatMap(({ node, start, end }) => (end > start ? [[end, node] as const] : [])));
  const markers = marks.anchors.map(({ citation, at }) => {
    const marker = markerFor(citation);
    const before = lastTexts.get(at);
    // A marker may be a link, and links cannot nest, so it goes after any link or code that ends here.
    (before?.parentElement?.closest('a, code') ?? before)?.after(marker);
    lastTexts.set(at, marker);
    return marker;
  });

  const wrappers: HTMLElement[] = [];
  keepingSelection(root, () => {
    let index = 0;
    for (const { start, end } of marks.unsupported) {
      let block: Element | null | undefined;
      for (let piece = pieces[index]; piece && piece.end <= end; piece = pieces[++index]) {
        const holder = piece.node.parentElement?.closest('p, tr');
        if (piece.end > Math.max(start, piece.start)) block = holder;
        if (block && holder === block) wrappers.push(wrap(piece));
      }
      if (block) withAttributes(wrappers.at(-1) as Element, { 'data-label': label });
    }
  });
  const emptied = flagEmptied(wrappers);

  return () =>
    keepingSelection(root, () => {
      for (const marker of markers) marker.remove();
      for (const block of emptied) block.removeAttribute('data-emptied');
      for (const wrapper of wrappers) wrapper.replaceWith(...wrapper.childNodes);
    });
}
