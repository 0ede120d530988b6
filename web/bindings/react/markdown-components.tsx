// Lets React components take the place of Markdown elements. The text within them still streams without React.
import type { ComponentType, ReactNode } from 'react';
import type { MarkdownRenderers } from '../../views/markdown/view-options.ts';
import type { PortalSet } from './portals.tsx';
import { Adopted } from './stock.tsx';

const INLINE_TAGS = ['a', 'strong', 'em', 'del', 'code'] as const;
const BLOCK_TAGS = ['p', 'h1', 'h2', 'h3', 'h4', 'h5', 'h6', 'blockquote', 'hr'] as const;
/** Rows and items must be their own element's children, so these are wrapped and not replaced. */
const WRAPPED_TAGS = ['table', 'ul', 'ol'] as const;

type Tag = (typeof INLINE_TAGS | typeof BLOCK_TAGS | typeof WRAPPED_TAGS)[number];
type Given<Name extends keyof MarkdownRenderers> = Parameters<NonNullable<MarkdownRenderers[Name]>>[0];

interface ElementProps {
  children: ReactNode;
  className?: string;
  dir?: string;
}

export interface MarkdownComponents extends Partial<Record<Exclude<Tag, 'a'>, ComponentType<ElementProps>>> {
  a?: ComponentType<ElementProps & { href: string; title?: string; target?: string; rel: string }>;
  /** Only for an image whose origin the page has listed. */
  img?: ComponentType<{ src: string; alt: string; title?: string }>;
  /** Takes over once the block is complete. */
  CodeBlock?: ComponentType<Given<'code'>>;
  Math?: ComponentType<Given<'math'>>;
  Citation?: ComponentType<Given<'citation'>>;
}

const has = (tags: readonly string[], tag: string) => tags.includes(tag);

/** `root` holds the texts. Nothing tells a renderer that its element has gone, so `root` is watched for that. */
export function markdownRenderers(portals: PortalSet, components: MarkdownComponents, root: Element) {
  const open = new Map<Element, () => void>();
  const observer = new MutationObserver((records) => {
    const isElement = (node: Node) => node instanceof Element;
    if (!records.some(({ removedNodes }) => [...removedNodes].some(isElement))) return;
    for (const [host, close] of open) if (!isInText(host) && open.delete(host)) close();
  });
  /** By a replaced element's content: its host. React may not have put the one into the other yet. */
  const hosts = new WeakMap<Element, Element>();
  function isInText(element: Element | null | undefined): boolean {
    if (!element) return false;
    return element.classList.contains('rg-markdown') || isInText(hosts.get(element) ?? element.parentElement);
  }

  function place(name: string, inline: boolean, props: object, fallback: ReactNode): Element {
    const host = document.createElement(inline ? 'span' : 'div');
    host.className = 'rg-slot rg-own';
    if (open.size === 0) observer.observe(root, { subtree: true, childList: true });
    open.set(host, portals.open({ host, table: 'components', name, fallback }, props).close);
    return host;
  }

  function element(stock: HTMLElement) {
    const tag = stock.localName;
    // A link that is still arriving has no address, and one to a footnote stays within the text.
    if (!components[tag as Tag] || (tag === 'a' && !stock.hasAttribute('rel'))) return;
    const isWrapped = has(WRAPPED_TAGS, tag);
    const inline = has(INLINE_TAGS, tag);
    if (!isWrapped && !inline && !has(BLOCK_TAGS, tag)) return;
    const inner = isWrapped ? stock : Object.assign(document.createElement('span'), { className: 'rg-stock' });
    if (!isWrapped) inner.append(...stock.childNodes);
    const children = tag === 'hr' ? undefined : <Adopted get={() => inner} inline={!isWrapped} />;
    const attributes = (isWrapped ? [] : ['class', 'dir', 'href', 'title', 'target', 'rel'])
      .filter((name) => stock.hasAttribute(name))
      .map((name) => [name === 'class' ? 'className' : name, stock.getAttribute(name)]);
    const outer = place(tag, inline, { ...Object.fromEntries(attributes), children }, children);
    hosts.set(inner, outer);
    return { outer, inner };
  }

  const renderers: MarkdownRenderers = {};
  if (Object.keys(components).some((name) => /^[a-z]/.test(name))) renderers.element = element;
  if (components.CodeBlock) renderers.code = (block) => place('CodeBlock', false, block, <pre>{block.text}</pre>);
  if (components.Math) renderers.math = (formula) => place('Math', true, formula, formula.tex);
  if (components.Citation) renderers.citation = (marker) => place('Citation', true, marker, marker.text);
  if (components.img) {
    renderers.image = ({ src, alt, title, blocked }) =>
      blocked ? undefined : place('img', true, { src, alt, title: title || undefined }, alt);
  }
  return {
    renderers,
    dispose() {
      observer.disconnect();
      for (const close of open.values()) close();
    },
  };
}
