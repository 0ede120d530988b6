// Applies patches to the DOM. It makes only elements and text nodes, and never reads layout.
import { CodeBlock } from './code-block.ts';
import { addGroup, guarded, make } from './elements.ts';
import { finishElement, makeImage } from './inlines.ts';
import { appendItem } from './list.ts';
import type { MarkdownPatch } from './options.ts';
import { rememberSelection } from './selection.ts';
import { makeScroller, TableRows } from './table.ts';
import type { MarkdownViewOptions } from './view-options.ts';

const BLOCKS_IN_GROUP = 8;
const GROUPS_IN_SECTION = 8;

type Described = Extract<MarkdownPatch, ['add' | 'set', ...unknown[]]>;

/** Reading the selection can force a layout, so it is read only for these patches, which are rare. */
function replacesText(patch: MarkdownPatch): boolean {
  return patch[0] === 'remove' || (patch[0] === 'text' && patch[2] > 0) || (patch[0] === 'set' && patch[2][0] === 'h');
}

export function createTree(root: HTMLElement, options: MarkdownViewOptions): (patches: MarkdownPatch[]) => void {
  const page = root.ownerDocument;
  const nodes = new Map<number, ChildNode>();
  const itemCounts = new Map<number, number>();
  /** For an element that the page has replaced: where its content goes. */
  const inners = new WeakMap<Node, Element>();
  const inside = (node: Node) => inners.get(node) ?? (node as Element);
  let openCode: CodeBlock | undefined;
  let openRows: TableRows | undefined;
  let group: Element = root;
  let section: Element = root;
  let groups = 0;

  /** A patch's description is its tag at `at`, then its text, then its attributes. */
  function build(patch: Described, at: number, reused?: HTMLElement): ChildNode {
    const tag = patch[at] as string;
    const text = patch[at + 1] as string;
    if (tag === '#text') return page.createTextNode(text);
    if (tag === 'pre') {
      openCode = new CodeBlock(root, (patch[at + 3] as string | undefined) ?? '', options);
      return openCode.element;
    }
    if (tag === 'img') return makeImage(root, patch.slice(at + 2) as string[], options);
    const element = reused ?? page.createElement(tag);
    for (let index = at + 2; index < patch.length; index += 2) {
      element.setAttribute(patch[index] as string, patch[index + 1] as string);
    }
    const finished = patch.length > at + 2 ? finishElement(element, text, options) : element;
    if (finished !== element || !options.renderers?.element || inners.get(nodes.get(patch[1]) as Node) === element)
      return finished;
    const own = guarded(() => options.renderers?.element?.(element));
    if (own) inners.set(own.outer, own.inner);
    return own?.outer ?? element;
  }

  /** Each group that the browser may skip costs every frame a little, so a long text's later groups are grouped too. */
  function nextGroup(): void {
    if (++groups % GROUPS_IN_SECTION === 0) section = addGroup(root, make(root, 'div', 'rg-groups'));
    group = addGroup(section, make(root, 'div'));
  }

  function append(node: ChildNode, tag: string, parentId: number): void {
    if (parentId === 0 && group.childElementCount >= BLOCKS_IN_GROUP) nextGroup();
    const parent = parentId === 0 ? group : inside(nodes.get(parentId) as Node);
    if (tag === 'li') {
      const index = itemCounts.get(parentId) ?? 0;
      itemCounts.set(parentId, index + 1);
      appendItem(parent, node as Element, index);
    } else if (tag === 'table') {
      openRows = undefined;
      parent.appendChild(makeScroller(node as Element, options));
    } else if (tag === 'tr' && parent.localName === 'tbody') {
      openRows ??= new TableRows(parent);
      openRows.sectionForNext().appendChild(node);
    } else {
      parent.appendChild(node);
      if (tag === 'input') parent.parentElement?.classList.add('rg-task');
    }
  }

  /** The element stays if its tag does, and so does a selection within it. */
  function update(patch: Extract<Described, ['set', ...unknown[]]>): void {
    const [, id, tag] = patch;
    const shown = nodes.get(id) as Element;
    const old = inside(shown) as HTMLElement;
    const holdsNodes = tag !== 'span' && tag !== 'img';
    const reused = holdsNodes && old.localName === tag ? old : undefined;
    if (reused && tag === 'a') for (const name of old.getAttributeNames()) old.removeAttribute(name);
    const element = build(patch, 2, reused) as Element;
    if (element === old) return;
    while (holdsNodes && old.firstChild) inside(element).append(old.firstChild);
    shown.replaceWith(element);
    nodes.set(id, element);
  }

  return (patches) => {
    const restoreSelection = patches.some(replacesText) ? rememberSelection(root) : undefined;
    for (const patch of patches) {
      const id = patch[1];
      switch (patch[0]) {
        case 'add': {
          const node = build(patch, 3);
          nodes.set(id, node);
          append(node, patch[3], patch[2]);
          break;
        }
        case 'set':
          update(patch);
          break;
        case 'text': {
          const node = nodes.get(id) as Text;
          if (patch[2] > 0) node.deleteData(node.length - patch[2], patch[2]);
          node.appendData(patch[3]);
          break;
        }
        case 'code':
          openCode?.append(patch[2]);
          break;
        case 'close':
          openCode?.close();
          break;
        case 'remove':
          nodes.get(id)?.remove();
          nodes.delete(id);
      }
    }
    restoreSelection?.();
  };
}
