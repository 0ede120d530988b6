// The plugin that puts citations, marks, levels and abstentions into each answer of a view.

import type { Citation, Message, Part, SourcePart, TextPart } from '../../session/snapshot.ts';
import { el, fill, whenChanged, withAttributes } from '../../views/dom/base/elements.ts';
import type { AnswerView, Context, ThreadPlugin } from '../../views/dom/thread/context.ts';
import { assess, citable, signalOf, sourcesOf } from './assess.ts';
import { type CitedText, citedText } from './cited-text.ts';
import { watchEdits } from './edits.ts';
import { labelOf, sourceChip } from './markers.ts';
import { type Settings, type TrustOptions, trustStrings } from './options.ts';
import { abstentionCard, hiddenNotice, levelBadge, note } from './verdict.ts';

const MODES = ['mark', 'hide', 'note'];

const isText = (part: Part): part is TextPart => part.type === 'text';
const isSignal = (part: Part) => part.type === 'data' && (part.name === 'support' || part.name === 'abstention');

/** Sources often follow their text, so a text is judged only once the answer has ended or moved on to a call. */
function textsToJudge({ status, parts }: Message): TextPart[] {
  const end = status === 'streaming' ? parts.findLastIndex((part) => part.type === 'tool') + 1 : parts.length;
  return parts.slice(0, end).filter(isText);
}

/** A ranged citation takes the label of the source part with its URL, or else the next number. */
function labeller(sources: readonly SourcePart[]): (citation: Citation) => string {
  const labels = new Map(sources.map((source, index) => [source.url ?? source.title, labelOf(source, index)]));
  let count = sources.length;
  return ({ url, title, citedText }) => {
    const name = url ?? title ?? citedText;
    if (!labels.has(name)) labels.set(name, `${++count}`);
    return labels.get(name) as string;
  };
}

function answerView(context: Context, settings: Settings): AnswerView {
  const { strings, unsourced: mode = 'mark' } = settings;
  const { markdown = {} } = context.options;
  const header = el('div', 'trust-header');
  const element = el('div', 'trust-footer');
  const texts = new Map<number, CitedText>();
  const chips = new Map<number, (source: SourcePart, label: string) => void>();
  const noteEdits = watchEdits(context);
  let message: Message | undefined;
  let drawnFacts: unknown[] = [];

  function showUnsourced(how: string): void {
    withAttributes(element.parentElement as Element, { 'data-unsourced': how });
  }

  /** `drawn` are the parts whose text is all on the screen. `isWhole` says that those are all that there will be. */
  function drawVerdict(current: Message, drawn: TextPart[], hasSources: boolean, isWhole: boolean): void {
    const viewOf = (part: TextPart) => texts.get(part.key) as CitedText;
    const judged = drawn.filter((part) => settings.needsSources?.(part, current) ?? true);
    const views = judged.map(viewOf);
    const inputs = judged.map((part, index) => ({ ...part, ...views[index]?.drawn }));
    const showsLevel = settings.levels && isWhole && current.status === 'done';
    const support = hasSources || showsLevel ? assess(current, inputs, settings.thresholds, markdown) : undefined;
    const labelFor = labeller(citable(sourcesOf(current)));
    const placed = views.map((view, index) =>
      view.mark(hasSources ? support?.texts[index] : undefined, judged[index]?.citations ?? [], labelFor),
    );

    const count = hasSources && support ? support.claims - support.supported : 0;
    // A page's renderer may add words of its own. Then nothing says where a sentence is, and the note has to do.
    const how = placed.includes(false) ? 'note' : mode;
    const holdsBack = mode === 'hide' && hasSources && !isWhole;
    const abstention = signalOf(current, 'abstention');
    showUnsourced(how);
    for (const { view } of texts.values()) view.element.hidden = holdsBack;
    for (const { view } of drawn.map(viewOf)) view.element.hidden = false;
    fill(header, count > 0 && how === 'note' && note(strings.unsourcedNote(count)));
    fill(
      element,
      holdsBack && drawn.length < texts.size && note(strings.checking),
      count > 0 && how === 'hide' && hiddenNotice(count, strings, (shown) => showUnsourced(shown ? 'mark' : 'hide')),
      Boolean(abstention) && abstentionCard(abstention, strings),
      showsLevel && support?.level && levelBadge(support.level, strings),
    );
  }

  function hasChanged(facts: unknown[]): boolean {
    const before = drawnFacts;
    drawnFacts = facts;
    return facts.length !== before.length || facts.some((fact, index) => fact !== before[index]);
  }

  function draw(): void {
    if (!message) return;
    const sources = sourcesOf(message);
    const all = message.parts.filter(isText);
    const judged = textsToJudge(message).filter((part) => texts.get(part.key)?.drawn);
    const hasSources = sources.length > 0 || all.some((part) => part.citations?.length);
    const isWhole = message.status !== 'streaming' && judged.length === all.length;
    for (const [index, { key }] of all.entries()) texts.get(key)?.bind(...citable(sources, index));
    // A source that has taken another's id also takes its number.
    const numbers = new Map<string, number>();
    let count = 0;
    for (const source of sources) {
      if (source.fromText === undefined || !numbers.has(source.id)) numbers.set(source.id, count++);
      chips.get(source.key)?.(source, labelOf(source, numbers.get(source.id) as number));
    }

    // The verdict is redrawn only when one of these changes, so a frame that just adds words skips it.
    const facts = [
      message.status,
      hasSources,
      all.length,
      signalOf(message, 'support'),
      signalOf(message, 'abstention'),
    ];
    const shown = judged.flatMap((part) => [part, texts.get(part.key)?.drawn]);
    if (hasChanged([...facts, ...sources, ...shown])) drawVerdict(message, judged, hasSources, isWhole);
  }

  return {
    header,
    element,
    part(part, usual) {
      if (isSignal(part)) return { element: el('span'), update() {} };
      if (part.type === 'source') {
        const chip = el('span', 'source');
        chips.set(
          part.key,
          whenChanged((source, label) => fill(chip, sourceChip(source, label, settings))),
        );
        return { element: chip, update() {}, dispose: () => chips.delete(part.key) };
      }
      if (!isText(part)) return usual();
      // A gate or a reveal may finish drawing after the last news from the store.
      const text = citedText(usual, markdown, settings, () => queueMicrotask(draw));
      texts.set(part.key, text);
      return {
        ...text.view,
        dispose() {
          texts.delete(part.key);
          text.view.dispose?.();
        },
      };
    },
    update(next) {
      message = next;
      noteEdits(message);
      draw();
    },
    dispose() {
      message = undefined;
    },
  };
}

/** For the `plugins` of `mountChat`, `mountThread`, `<Chat>`, `<Thread>` and the element's `options`. */
export function trust(options: TrustOptions = {}): ThreadPlugin {
  if (!MODES.includes(options.unsourced ?? 'mark')) {
    throw new TypeError(`Runglass: \`unsourced\` must be one of ${MODES.join(', ')}.`);
  }
  const settings = { ...options, strings: { ...trustStrings, ...options.strings } };
  return { answer: (context) => answerView(context, settings) };
}
