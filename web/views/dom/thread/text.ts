import type { TextPart } from '../../../session/snapshot.ts';
import { addedText } from '../../../session/text-growth.ts';
import { createMarkdownView } from '../../markdown/view.ts';
import type { MarkdownView } from '../../markdown/view-options.ts';
import { el, withAttributes } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import { card } from './card.ts';
import type { Context } from './context.ts';

export function plainTextView(): View<TextPart> {
  const element = withAttributes(el('p', 'bubble'), { dir: 'auto' });
  return { element, update: ({ text }) => element.replaceChildren(text) };
}

/** Adds the last piece of text that is known, and ends the Markdown if the part has ended. */
export function advance(markdown: MarkdownView, status: TextPart['status'], added = ''): void {
  if (status === 'done') markdown.end(added);
  else markdown.push(added);
  if (status === 'interrupted') markdown.stop();
}

export function markdownView({ options }: Context, markdownOptions = options.markdown): View<TextPart> {
  const element = el('div', 'text');
  const markdown = createMarkdownView(element, markdownOptions);
  let shown: TextPart | undefined;
  return {
    element,
    update(part) {
      const added = shown ? addedText(shown, part) : part.text;
      if (added === undefined) markdown.set(part.text);
      advance(markdown, part.status, added);
      shown = part;
    },
    dispose: () => markdown.dispose(),
  };
}

/** Open while it grows and closed once it is done, unless the reader has chosen. */
export function reasoningView(context: Context): View<TextPart> {
  const { strings } = context;
  let part: TextPart;
  let text: View<TextPart> | undefined;
  let readerChose = false;
  const drawBody = () => {
    if (!text) {
      text = markdownView(context);
      body.append(text.element);
    }
    text.update(part);
  };
  const { element, summary, body, drawLine } = card('reasoning', drawBody);
  summary.onclick = () => {
    readerChose = true;
  };
  return {
    element,
    update(next) {
      part = next;
      if (!readerChose) element.toggleAttribute('open', part.status !== 'done');
      drawLine(strings.reasoning, '', part.status === 'interrupted' ? strings.interrupted : '');
      if (element.open) drawBody();
    },
    dispose: () => text?.dispose?.(),
  };
}
