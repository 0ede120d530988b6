// One menu for slash commands and mentions. The focus stays in the text box, whose keys move through it.
import { callPage } from '../../../session/callbacks.ts';
import { randomId } from '../../../session/reducer.ts';
import { el, fill, focusedNear, withAttributes } from '../base/elements.ts';
import { report } from '../base/slot.ts';
import { isComposing } from '../base/text-entry.ts';
import type { ChatPlugin, ComposerSlotContext, ComposerTool, ComposerToolContext } from './context.ts';

export interface Command {
  /** What follows the slash. */
  name: string;
  description?: string;
  /** Takes the command's place in the text. By default that is the command itself, unless it has `run`. */
  text?: string;
  run?(context: ComposerSlotContext): unknown;
}

export interface Mention {
  id: string;
  label: string;
  description?: string;
}

export interface CommandMenuOptions {
  /** Offered when the text begins with a slash. */
  commands?: readonly Command[];
  /** Offered after an at sign that begins a word. A list is narrowed by what is typed, and a function is asked. */
  mentions?:
    | readonly Mention[]
    | ((query: string, context: { signal: AbortSignal }) => readonly Mention[] | Promise<readonly Mention[]>);
}

const ITEMS_MAX = 50;
/** An at sign after a Latin letter or a digit is part of an address. Chinese and Japanese put no space before one. */
const TRIGGER = /^\/\S*$|(?<![\w.+\p{Script=Latin}])[@＠][^\s@]*$/u;

const folded = (text: string) => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

/** Those that begin with the query come first. */
function narrowed<Item>(items: readonly Item[], query: string, nameOf: (item: Item) => string): Item[] {
  const wanted = folded(query);
  const places = items.map((item) => folded(nameOf(item)).indexOf(wanted));
  return [...items.filter((_, at) => places[at] === 0), ...items.filter((_, at) => (places[at] as number) > 0)];
}

/** Whether the text still has the mention, and not just a longer name that begins alike. */
const isIn = (text: string, { label }: Mention) =>
  text
    .split(`@${label}`)
    .slice(1)
    .some((rest) => !/^[\p{L}\p{N}]/u.test(rest));

function menuTool(context: ComposerToolContext<CommandMenuOptions>): ComposerTool {
  const { field, draft, composer, dispatch, strings, settings } = context;
  const list = withAttributes(el('div', 'menu'), { id: `rg-${randomId()}`, role: 'listbox', tabindex: 0, hidden: '' });
  const count = withAttributes(el('span', 'spoken'), { 'aria-live': 'polite' });
  let items: readonly (Command | Mention)[] = [];
  let active = 0;
  /** What is being completed: its trigger and query, and where they end. */
  let typed = { word: '', end: 0 };
  let asking: AbortController | undefined;
  const mentioned = () => (draft.get().notes?.mentions ?? []) as Mention[];

  function activate(index: number): void {
    active = index;
    for (const [at, row] of [...list.children].entries()) withAttributes(row, { 'aria-selected': at === index });
    withAttributes(field, { 'aria-activedescendant': list.children[index]?.id });
    list.children[index]?.scrollIntoView?.({ block: 'nearest' });
  }

  function show(found: readonly (Command | Mention)[]): void {
    items = found.slice(0, ITEMS_MAX);
    const isCommand = typed.word.startsWith('/');
    const rows = items.map((item, index) => {
      const label = el('span', 'menu-label', isCommand ? `/${(item as Command).name}` : (item as Mention).label);
      const row = el('div', 'menu-item', label, item.description && el('span', 'menu-note', item.description));
      row.onclick = () => choose(index);
      withAttributes(label, { dir: 'auto' });
      return withAttributes(row, { id: `${list.id}-${index}`, role: 'option' });
    });
    fill(list, ...rows);
    list.hidden = rows.length === 0;
    withAttributes(list, { 'aria-label': isCommand ? strings.commands : strings.mentions });
    withAttributes(field, { 'aria-controls': list.hidden ? undefined : list.id });
    fill(count, rows.length > 0 && strings.menuChoices(rows.length));
    activate(0);
  }

  function close(): void {
    asking?.abort();
    if (items.length > 0) show([]);
  }

  function choose(index: number): void {
    const item = items[index] as Command & Mention;
    const { word, end } = typed;
    const isCommand = word.startsWith('/');
    const text = isCommand ? (item.text ?? (item.run ? '' : `/${item.name} `)) : `@${item.label} `;
    const before = field.value.slice(0, end - word.length) + text;
    if (!isCommand) {
      const mentions = [...mentioned().filter(({ id }) => id !== item.id), { id: item.id, label: item.label }];
      draft.set({ notes: { ...draft.get().notes, mentions } });
    }
    composer.text =
      before + field.value.slice(end).replace(/^\S* ?/, (rest) => (isCommand || rest === ' ' ? '' : rest));
    field.setSelectionRange(before.length, before.length);
    close();
    if (isCommand) callPage(() => item.run?.({ composer, dispatch }));
  }

  async function look(): Promise<void> {
    const end = field.selectionEnd;
    const word = (focusedNear(field) === field && TRIGGER.exec(field.value.slice(0, end))?.[0]) || '';
    if (word === typed.word && (!word || end === typed.end)) return;
    typed = { word, end };
    // What was found for an earlier query must not be chosen for this one.
    close();
    const { commands = [], mentions = [] } = settings();
    const query = word.slice(1);
    if (!word) return;
    if (word.startsWith('/')) return show(narrowed(commands, query, ({ name }) => name));
    if (typeof mentions !== 'function') return show(narrowed(mentions, query, ({ label }) => label));
    asking = new AbortController();
    const { signal } = asking;
    try {
      const found = await mentions(query, { signal });
      if (!signal.aborted) show(found);
    } catch (error) {
      if (!signal.aborted) report(error);
    }
  }

  function onKey(event: KeyboardEvent): void {
    if (items.length === 0 || isComposing(event)) return;
    const { key, shiftKey } = event;
    if (key === 'ArrowDown' || key === 'ArrowUp')
      activate((active + (key === 'ArrowUp' ? items.length - 1 : 1)) % items.length);
    else if (key === 'Escape') close();
    else if ((key === 'Enter' || key === 'Tab') && !shiftKey) choose(active);
    else return;
    event.preventDefault();
  }

  // Captured, so that it comes before the Enter that sends.
  field.addEventListener('keydown', onKey, true);
  for (const type of ['keyup', 'click', 'blur']) field.addEventListener(type, look);
  list.onmousedown = (event) => event.preventDefault();
  withAttributes(field, { 'aria-haspopup': 'listbox', 'aria-autocomplete': 'list' });
  const unsubscribe = draft.subscribe(look);

  return {
    popup: el('div', 'menu-anchor', list, count),
    sent() {
      const mentions = mentioned().filter((mention) => isIn(draft.get().text, mention));
      return mentions.length > 0 ? { mentions } : undefined;
    },
    dispose() {
      asking?.abort();
      unsubscribe();
    },
  };
}

export const commandMenu = (options: CommandMenuOptions): ChatPlugin<CommandMenuOptions> => ({
  settings: options,
  composerTool: menuTool,
});
