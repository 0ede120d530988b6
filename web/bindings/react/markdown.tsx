import { type HTMLAttributes, useLayoutEffect, useRef } from 'react';
import type { TextPart } from '../../session/snapshot.ts';
import { advance } from '../../views/dom/thread/text.ts';
import { renderMarkdown } from '../../views/markdown/index.ts';
import { createMarkdownView } from '../../views/markdown/view.ts';
import type { MarkdownView, MarkdownViewOptions } from '../../views/markdown/view-options.ts';
import { fallBackToInlinedCore } from '../../wasm/inlined.ts';
import { useIsServerHtml } from './hooks.ts';
import { shapeOf, useLatest, withLatestFunctions } from './latest.ts';

export interface MarkdownProps extends MarkdownViewOptions, Pick<HTMLAttributes<HTMLElement>, 'className' | 'style'> {
  text: string;
  /** Done by default. */
  status?: TextPart['status'];
}

function LiveMarkdown({ text, status = 'done', className, style, ...options }: MarkdownProps) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<MarkdownView>(undefined);
  const latest = useLatest(options);
  const shape = shapeOf(options);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new shape of the options calls for a new view.
  useLayoutEffect(() => {
    const created = createMarkdownView(
      host.current as HTMLElement,
      withLatestFunctions(() => latest.current),
    );
    view.current = created;
    return () => created.dispose();
  }, [shape]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new view starts empty.
  useLayoutEffect(() => {
    const markdown = view.current as MarkdownView;
    markdown.set(text);
    advance(markdown, status);
  }, [text, status, shape]);

  return <div ref={host} className={className} style={style} />;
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
