// What the page adds to each message. The user sees each item first, and can leave it out.

import type { ContextItem } from '../../session/options.ts';
import { el, fill, group, iconButton, whenChanged, withAttributes } from '../../views/dom/base/elements.ts';
import { createList, type View } from '../../views/dom/base/list.ts';
import { report } from '../../views/dom/base/slot.ts';
import type { ChatPlugin } from '../../views/dom/chat/context.ts';

/** `image` is a `data:` URL, as from a canvas. `label` takes the place of the provider's name. */
export type ContextValue = { label?: string } & ({ text: string } | { data: unknown } | { image: string });

/** Gives nothing when it has nothing to add. */
export type ContextProvider = () => ContextValue | undefined;

export interface PageContext extends ChatPlugin {
  /** For the session's `context` option: reads every provider that the user left in, and puts the others back. */
  take(): ContextItem[];
  /** Shows what the providers give now. */
  refresh(): void;
}

export const contextStrings = {
  context: 'Sent with your message',
  tokens: (amount: number) => `~${amount.toLocaleString('en')} tokens`,
  leftOut: 'Left out',
  remove: (label: string) => `Leave out ${label}`,
  restore: (label: string) => `Include ${label}`,
};

export type ContextStrings = typeof contextStrings;

// For a rough estimate of tokens. Models differ.
const BYTES_PER_TOKEN = 4;
const PIXELS_PER_TOKEN = 750;

interface Entry {
  key: string;
  item: ContextItem;
}

function itemOf(name: string, value: ContextValue): ContextItem {
  const label = value.label ?? name;
  if (!('image' in value)) return { label, text: 'text' in value ? value.text : (JSON.stringify(value.data) ?? '') };
  const mediaType = /^data:(image\/[\w.+-]+);base64,/.exec(value.image)?.[1];
  if (!mediaType) throw new TypeError(`Runglass: the image of the context "${name}" is not a base64 data: URL.`);
  return { label, url: value.image, mediaType };
}

function chipView(strings: ContextStrings, isRemoved: () => boolean, toggle: () => void): View<Entry> {
  const name = el('span', 'chip-label');
  const cost = el('span', 'context-cost');
  const preview = withAttributes(el('div', 'context-preview'), { tabindex: 0 });
  const action = iconButton('remove', '', toggle);
  const element = el('div', 'context-chip', el('details', '', el('summary', '', name, ' ', cost), preview), action);
  let tokens = 0;

  const drawCost = () => fill(cost, isRemoved() ? strings.leftOut : strings.tokens(Math.ceil(tokens)));
  const drawContent = whenChanged((label: string, content: string, isImage: boolean) => {
    fill(name, label);
    if (!isImage) {
      tokens = new TextEncoder().encode(content).length / BYTES_PER_TOKEN;
      return fill(preview, content);
    }
    const image = withAttributes(el('img', 'image'), { src: content, alt: label });
    image.onload = () => {
      if (image.parentNode) tokens = (image.naturalWidth * image.naturalHeight) / PIXELS_PER_TOKEN;
      drawCost();
    };
    fill(preview, image);
  });

  return {
    element,
    update({ item }) {
      drawContent(item.label, 'url' in item ? item.url : item.text, 'url' in item);
      drawCost();
      const title = (isRemoved() ? strings.restore : strings.remove)(item.label);
      withAttributes(action, { 'data-icon': isRemoved() ? 'attach' : 'remove', 'aria-label': title, title });
      element.toggleAttribute('data-removed', isRemoved());
    },
  };
}

/** Give it to the chat as a plugin, and its `take` to the session as `context`. */
export function pageContext(
  providers: Record<string, ContextProvider>,
  ownStrings?: Partial<ContextStrings>,
): PageContext {
  const strings = { ...contextStrings, ...ownStrings };
  const removed = new Set<string>();
  const views = new Set<(entries: Entry[]) => void>();

  const read = (): Entry[] =>
    Object.entries(providers).flatMap(([key, provider]) => {
      try {
        const value = provider();
        return value ? { key, item: itemOf(key, value) } : [];
      } catch (error) {
        report(error);
        return [];
      }
    });

  function show(entries = read()): void {
    for (const view of views) view(entries);
  }

  function toggle(key: string): void {
    if (!removed.delete(key)) removed.add(key);
    show();
  }

  const refresh = () => show();
  return {
    refresh,
    take() {
      const entries = read();
      const items = entries.flatMap(({ key, item }) => (removed.has(key) ? [] : item));
      removed.clear();
      show(entries);
      return items;
    },
    composerHeader(host) {
      const chips = group('context-chips', strings.context);
      const list = createList(chips, ({ key }: Entry) =>
        chipView(
          strings,
          () => removed.has(key),
          () => toggle(key),
        ),
      );
      const composer = host.parentElement;
      composer?.addEventListener('focusin', refresh);
      views.add(list.update);
      host.append(chips);
      const onStatus = whenChanged((_status: string) => refresh());
      return {
        update: ({ run }) => onStatus(run.status),
        dispose() {
          views.delete(list.update);
          composer?.removeEventListener('focusin', refresh);
        },
      };
    },
  };
}
