import { type HTMLAttributes, useLayoutEffect, useRef, useState } from 'react';
import type { TextPart } from '../../session/snapshot.ts';
import { advance } from '../../views/dom/thread/text.ts';
import { renderMarkdown } from '../../views/markdown/index.ts';
import { createMarkdownView } from '../../views/markdown/view.ts';
import type { MarkdownView, MarkdownViewOptions } from '../../views/markdown/view-options.ts';
import { fallBackToInlinedCore } from '../../wasm/inlined.ts';
import { useIsServerHtml } from './hooks.ts';
import { shapeOf, useLatest, withLatestFunctions } from './latest.ts';
import { type MarkdownComponents, markdownRenderers } from './markdown-components.tsx';
import { type ComponentTables, createPortals, namesIn, Portals } from './portals.tsx';

export interface MarkdownProps extends MarkdownViewOptions, Pick<HTMLAttributes<HTMLElement>, 'className' | 'style'> {
  text: string;
  /** Done by default. */
  status?: TextPart['status'];
  /** Each takes the place of an element. */
  components?: MarkdownComponents;
}

function LiveMarkdown({ text, status = 'done', className, style, components, ...options }: MarkdownProps) {
  const [portals] = useState(createPortals);
  const tables = { components } as ComponentTables;
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<MarkdownView>(undefined);
  const latest = useLatest(options);
  const shape = shapeOf([options, namesIn(tables.components)]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new shape of the options calls for a new view.
  useLayoutEffect(() => {
    const element = host.current as HTMLElement;
    const given = withLatestFunctions(() => latest.current);
    const own = markdownRenderers(portals, components ?? {}, element);
    const created = createMarkdownView(element, { ...given, renderers: { ...given.renderers, ...own.renderers } });
    view.current = created;
    return () => {
      created.dispose();
      own.dispose();
    };
  }, [shape]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new view starts empty.
  useLayoutEffect(() => {
    const markdown = view.current as MarkdownView;
    markdown.set(text);
    advance(markdown, status);
  }, [text, status, shape]);

  return (
    <>
      <div ref={host} className={className} style={style} />
      {components && <Portals portals={portals} tables={tables} />}
    </>
  );
}

/** Uses the core that a session has loaded, so that a page on `runglass/slim` does not get the inlined one too. */
export function SessionMarkdown(props: MarkdownProps) {
  const className = `rg-markdown ${props.className ?? ''}`;
  if (!useIsServerHtml()) return <LiveMarkdown {...props} className={className} />;
  const html = { __html: renderMarkdown(props.text, props) };
  // React's check for a mismatch would parse this HTML again, which Trusted Types forbid.
  // biome-ignore lint/security/noDangerouslySetInnerHtml: the core writes this HTML, from a closed set of nodes.
  return <div className={className} style={props.style} suppressHydrationWarning dangerouslySetInnerHTML={html} />;
}

/** Safe Markdown. When the text grows, only what was added is parsed and drawn. */
export function Markdown(props: MarkdownProps) {
  fallBackToInlinedCore();
  return <SessionMarkdown {...props} />;
}
