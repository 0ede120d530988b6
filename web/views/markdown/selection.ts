const CLUE_LENGTH = 16;

function selectionAt(near: Element): Selection | undefined {
  // In Chromium only a shadow root's own selection tells of the nodes within it.
  const selection = (near.getRootNode() as Partial<Document>).getSelection?.() ?? near.ownerDocument.getSelection?.();
  return selection?.rangeCount ? selection : undefined;
}

/** For a `change` that replaces nodes in `root` and leaves its text as it is. */
export function keepingSelection(root: Element, change: () => void): void {
  const selection = selectionAt(root);
  if (!selection || !(root.contains(selection.anchorNode) || root.contains(selection.focusNode))) {
    change();
    return;
  }
  const remember = (node: Node, offset: number): (() => [Node, number]) => {
    const within = root.contains(node) ? textOffset(root, node, offset) : undefined;
    return () => (within === undefined ? [node, offset] : placeAt(root, within));
  };
  const anchor = remember(selection.anchorNode as Node, selection.anchorOffset);
  const focus = remember(selection.focusNode as Node, selection.focusOffset);
  change();
  selection.setBaseAndExtent(...anchor(), ...focus());
}

/**
 * Call this before nodes are replaced, and its result after. An end of the selection that lost its node is put back
 * at the nearest place with the same words, since markers round them may have appeared or gone.
 */
export function rememberSelection(root: Element): (() => void) | undefined {
  const range = selectionAt(root)?.getRangeAt(0);
  if (!range || range.collapsed || !range.intersectsNode(root)) return undefined;
  const { startContainer, startOffset, endContainer, endOffset } = range;
  const selected = range.toString();
  const [head, tail] = [selected.slice(0, CLUE_LENGTH), selected.slice(-CLUE_LENGTH)];
  const start = textOffset(root, startContainer, startOffset);
  const end = textOffset(root, endContainer, endOffset);
  return () => {
    if (range.endContainer !== endContainer || range.endOffset !== endOffset) {
      range.setEnd(...placeAt(root, nearest(root, tail, end - tail.length) + tail.length));
    }
    if (range.startContainer !== startContainer || range.startOffset !== startOffset) {
      range.setStart(...placeAt(root, nearest(root, head, start)));
    }
  };
}

function textOffset(root: Element, node: Node, offset: number): number {
  const before = root.ownerDocument.createRange();
  before.setStart(root, 0);
  before.setEnd(node, offset);
  return before.toString().length;
}

function nearest(root: Element, clue: string, offset: number): number {
  const text = root.textContent as string;
  const found = [text.lastIndexOf(clue, offset), text.indexOf(clue, offset)].filter((index) => index >= 0);
  return found.sort((a, b) => Math.abs(a - offset) - Math.abs(b - offset))[0] ?? offset;
}

function placeAt(root: Element, offset: number): [Node, number] {
  const walker = root.ownerDocument.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let left = offset; walker.nextNode(); left -= (walker.currentNode as Text).length) {
    if (left <= (walker.currentNode as Text).length) return [walker.currentNode, Math.max(0, left)];
  }
  return [root, root.childNodes.length];
}
