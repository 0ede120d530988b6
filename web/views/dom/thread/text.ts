import type { TextPart } from '../../../session/snapshot.ts';
import { addedText } from '../../../session/text-growth.ts';
import { createMarkdownView } from '../../markdown/view.ts';
import type { MarkdownView } from '../../markdown/view-options.ts';
import { el, withAttributes } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import { startOf } from '../base/spelled.ts';
import { card } from './card.ts';
import type { Context } from './context.ts';
import { wholeSeconds } from './labels.ts';

const GIST_CHARACTERS = 120;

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

/** Its first words, which tell one step's reasoning from another's. */
const gistOf = (text: string) =>
  startOf(text, GIST_CHARACTERS)
    .trim()
    .replace(/\n.*/s, '')
    .replace(/^#+ |\*\*|`/g, '');

/** Open while it grows and closed once it is done, unless the reader has chosen. Among folded steps it begins closed. */
export function reasoningView(context: Context, isFolded = false): View<TextPart> {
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
  const { element, summary, body, drawName, drawHint, drawStatus } = card('reasoning', drawBody);
  element.toggleAttribute('data-quiet');
  drawName(strings.reasoning);
  summary.onclick = () => {
    readerChose = true;
  };
  return {
    element,
    update(next) {
      part = next;
      if (!readerChose && !isFolded) element.toggleAttribute('open', part.status !== 'done');
      const { status, key } = part;
      const [start, end] = context.getSnapshot().stepTimes?.[key] ?? [0, 0];
      const took = end - start >= 1000 && strings.seconds(wholeSeconds(end - start));
      drawHint(isFolded && status === 'done' ? gistOf(part.text) : '');
      drawStatus(status === 'interrupted' ? strings.interrupted : took || '');
      if (element.open) drawBody();
    },
    dispose: () => text?.dispose?.(),
  };
}
