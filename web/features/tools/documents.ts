// Documents that the agent writes into a side panel. What the user changes there goes with their next message.
import type { ContextItem } from '../../session/options.ts';
import type { DataPart, Snapshot, ToolPart } from '../../session/snapshot.ts';
import { button, el, fill, whenChanged, withIcon } from '../../views/dom/base/elements.ts';
import type { Slot } from '../../views/dom/base/slot.ts';
import type { Context, PartContext, ThreadPlugin } from '../../views/dom/thread/context.ts';
import { isRecord, toolStatusText } from '../../views/dom/thread/labels.ts';
import { documentPanel, hasRoomBeside, type ShownDocument } from './document-panel.ts';

export interface AgentDocument {
  title?: string;
  /** Markdown. */
  text: string;
}

export interface DocumentOptions {
  /** The tools whose input is a document. */
  tools?: readonly string[];
  /** The data parts that are one. */
  data?: readonly string[];
  /** For a shape that is not recognised. The value may be incomplete, or not what you expect. */
  read?(value: unknown): AgentDocument | undefined;
  /** Hears each change that the user makes. */
  onEdit?(document: AgentDocument, part: ToolPart | DataPart): void;
  /** Where the panel goes, if not beside the chat. */
  parent?: ParentNode;
}

type Source = ToolPart | DataPart;

/** What the cards of one view share with its panel. */
interface Shelf {
  /** By key, those on the shown branch. */
  parts: Map<number, Source>;
  /** The one that has just come into view. */
  arrived?: number;
  open?(key: number, opener: HTMLElement): void;
}

const STANDING = ['input_streaming', 'awaiting_approval', 'running', 'completed', 'cancelled'];

function readDocument(value: unknown): AgentDocument | undefined {
  const fields = isRecord(value) ? value : { text: value };
  const text = [fields.content, fields.text, fields.markdown, fields.body].find((each) => typeof each === 'string');
  return text === undefined ? undefined : { title: typeof fields.title === 'string' ? fields.title : undefined, text };
}

/** A plugin that shows these tools' calls and these data parts as documents. */
export function documents(options: DocumentOptions): ThreadPlugin {
  const { tools = [], data = [], read = readDocument } = options;
  const contentOf = (part: Source) => read(part.type === 'tool' ? part.input : part.data);
  /** By the view's `dispatch`, as one plugin may serve several views. */
  const shelves = new WeakMap<object, Shelf>();
  const unsentEdits = new Set<(threadId: string) => ContextItem[]>();

  function shelfOf({ dispatch }: { dispatch: object }): Shelf {
    const shelf = shelves.get(dispatch) ?? { parts: new Map() };
    shelves.set(dispatch, shelf);
    return shelf;
  }

  const cardSlot: Slot<Source, PartContext> = (host, context) => {
    const { strings, showPlain } = context;
    const shelf = shelfOf(context);
    let key = 0;
    const [title, status] = [el('span', 'card-name'), el('span', 'card-status')];
    const element = button('document-card', title, () => shelf.open?.(key, element));
    withIcon('file', element).append(' ', status);
    host.append(element);
    const draw = whenChanged((name: string, said: string) => {
      fill(title, name);
      fill(status, said);
    });
    return {
      update(part) {
        key = part.key;
        const content = part.type === 'data' || STANDING.includes(part.status) ? contentOf(part) : undefined;
        element.hidden = !content;
        showPlain?.(!content);
        if (!content) return void shelf.parts.delete(key);
        if (!shelf.parts.has(key)) shelf.arrived = key;
        shelf.parts.set(key, part);
        const isOpen = part.type === 'tool' && part.status !== 'completed';
        draw(content.title || strings.document, isOpen ? toolStatusText(part, strings) : strings.documentOpen);
      },
      dispose: () => void shelf.parts.delete(key),
    };
  };

  const aside: Slot<Snapshot, Context> = (host, context) => {
    const { strings, edits, getSnapshot } = context;
    const shelf = shelfOf(context);
    let openKey: number | undefined;
    let opener: HTMLElement | undefined;
    let sent: string | undefined;

    const editName = (part: Source) => `document ${part.id ?? part.key}`;
    const titleOf = (part: Source) => contentOf(part)?.title || strings.document;

    /** Tells apart the versions of a document, which share its title. */
    function labelOf(source: Source): string {
      const title = titleOf(source);
      const earlier = [...shelf.parts.values()].filter((other) => other.key < source.key && titleOf(other) === title);
      return strings.documentEdited(title, earlier.length + 1);
    }

    /** The last edit of it that a message has carried. */
    function sentEditOf(source: Source): string | undefined {
      const label = labelOf(source);
      const parts = getSnapshot().messages.flatMap((message) => message.parts);
      const last = parts.findLast((part) => part.type === 'text' && part.context === label);
      // The core has put a line with the label in front.
      return last && 'text' in last ? last.text.slice(last.text.indexOf(`${label}]\n`) + label.length + 2) : undefined;
    }

    const findSent = whenChanged((_key: number, _lastUserMessage?: number) => {
      sent = sentEditOf(shelf.parts.get(openKey as number) as Source);
    });

    function shown(part: Source): ShownDocument {
      const { run, messages } = getSnapshot();
      findSent(part.key, messages.findLast(({ role }) => role === 'user')?.key);
      const known = sent ?? contentOf(part)?.text ?? '';
      const text = edits.get<string>(editName(part)) ?? known;
      const isTool = part.type === 'tool';
      const grows = isTool ? part.status === 'input_streaming' : run.working && messages.at(-1)?.parts.includes(part);
      // An edit here would not change a call that has yet to run.
      const isFinal = isTool ? part.status === 'completed' : !grows;
      const edited = text !== known ? strings.documentUnsent : sent === undefined ? '' : strings.documentSent;
      return {
        key: part.key,
        title: titleOf(part),
        text,
        progress: grows ? 'streaming' : 'done',
        note: grows ? strings.documentWriting : isTool && !isFinal ? toolStatusText(part, strings) : edited,
        isEditable: isFinal && context.interactive,
      };
    }

    function draw(): void {
      const part = shelf.parts.get(openKey as number);
      panel.update(part && shown(part));
    }

    function edit(text: string): void {
      const part = shelf.parts.get(openKey as number) as Source;
      edits.set(editName(part), text);
      draw();
      options.onEdit?.({ title: contentOf(part)?.title, text }, part);
    }

    const panel = documentPanel(context, edit, () => {
      openKey = undefined;
      draw();
      if (opener?.isConnected) opener.focus();
      else context.refocus();
    });
    (options.parent ?? host).append(panel.element);
    shelf.open = (key, card) => {
      [openKey, opener] = [key, card];
      draw();
      panel.element.focus();
    };

    function unsent(threadId: string): ContextItem[] {
      if (threadId !== getSnapshot().threadId) return [];
      return [...shelf.parts.values()].flatMap((part) => {
        const text = edits.get<string>(editName(part));
        if (text === undefined) return [];
        const isKnown = text === (sentEditOf(part) ?? contentOf(part)?.text);
        return isKnown ? [] : { label: labelOf(part), text };
      });
    }
    unsentEdits.add(unsent);

    return {
      update({ run }) {
        const { arrived } = shelf;
        shelf.arrived = undefined;
        // It opens by itself only where it hides nothing, neither the Stop button nor what the user is typing.
        if (arrived && run.working && !panel.isEditing() && (options.parent || hasRoomBeside(context.root)))
          openKey = arrived;
        draw();
      },
      dispose() {
        unsentEdits.delete(unsent);
        panel.dispose();
      },
    };
  };

  const table = (names: readonly string[]) => Object.fromEntries(names.map((name) => [name, cardSlot]));
  return {
    toolCards: table(tools),
    data: table(data),
    aside,
    addToMessage: ({ threadId }) => [...unsentEdits].flatMap((unsent) => unsent(threadId)),
  };
}
