import type { Snapshot } from '../../../session/snapshot.ts';
import type { SnapshotSource } from '../../../session/types.ts';
import { button, el, whenChanged, withAttributes, withIcon } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import { slotViews } from '../base/slot.ts';
import { textField } from '../base/text-entry.ts';
import { turnFields } from '../base/turn-fields.ts';
import { pieceView } from '../thread/pieces.ts';
import { canStop, composerActions, hasContent } from './composer-actions.ts';
import type { ChatContext, Composer } from './context.ts';
import { queueView } from './queue.ts';
import { suggestionsView } from './suggestions.ts';
import { filePicker, listenForFiles, trayView } from './tray.ts';

const fixed = (element: HTMLElement) => (): View<unknown> => ({ element, update() {} });

/** Files may be dropped anywhere on `root`. */
export function composerView(store: SnapshotSource, context: ChatContext, root: HTMLElement) {
  const { strings, options, dispatch } = context;
  const { plugins = [], pieces } = options;
  const actions = composerActions(store, context);
  const { draft, attachments, submit, setText } = actions;
  let stops = false;

  const field = textField('input', strings.message, submit);
  field.placeholder = strings.placeholder || strings.message;
  field.oninput = () => setText(field.value);
  const controls: Composer = {
    get text() {
      return draft.get().text;
    },
    set text(text) {
      setText(text);
    },
    attach: attachments.add,
    submit,
    // A composer of the page's own may have a text box of its own.
    focus: () =>
      (element.querySelector<HTMLElement>('textarea, [contenteditable], input:not([hidden])') ?? root).focus(),
  };

  // Send and Stop are one button, so that it keeps the focus. A double click's second click is ignored, or it would
  // stop what the first one sent.
  const label = el('span', 'spoken');
  const primary = button('button primary send', label, (event) => {
    if (event.detail === 2) return;
    if (stops) dispatch({ type: 'stop' });
    else submit();
  });
  const enqueue = button(
    'button',
    options.whenWorking === 'interrupt' ? strings.stopAndSend : strings.addToQueue,
    () => {
      submit();
      context.refocus();
    },
  );
  const drawButtons = whenChanged((stops: boolean, filled: boolean) => {
    const action = stops ? 'stop' : 'send';
    withAttributes(withIcon(action, primary), { 'data-action': action, 'aria-disabled': !stops && !filled });
    label.textContent = primary.title = strings[action];
    enqueue.hidden = !stops || !filled;
  });

  const takesFiles = options.attachments !== false && context.interactive;
  if (takesFiles) listenForFiles(root, attachments.add);
  const picker = takesFiles ? filePicker(actions, context) : el('span', 'picker');
  const tray = trayView(actions, context);

  const slotContext = { dispatch, composer: controls };
  const headers = slotViews(
    plugins.map((plugin) => plugin.composerHeader),
    slotContext,
  );
  const extras = slotViews(
    plugins.map((plugin) => plugin.composerActions),
    slotContext,
  );
  const tools = plugins.flatMap((plugin, index) => {
    const settings = () => context.latest.plugins?.[index]?.settings ?? plugin.settings;
    return plugin.composerTool?.({ ...slotContext, strings, field, draft, storage: options.drafts, settings }) ?? [];
  });
  const fields = () => Object.assign({}, ...tools.map((tool) => tool.fields?.()));
  if (tools.length > 0) {
    turnFields.set(store, fields);
    context.draftFields = () => Object.assign({}, ...tools.map((tool) => tool.sent?.()));
  }
  const choices = tools.flatMap((tool) => tool.control ?? []);
  const toolbar = el('div', 'composer-tools', ...choices, ...extras.elements);

  const send = pieceView(pieces?.send, context, { whole: fixed(el('span', 'send-buttons', enqueue, primary)) });
  const attach = pieceView(pieces?.attach, context, { whole: fixed(picker) });
  const files = pieceView(pieces?.files, context, { whole: fixed(tray.element) });
  // Pickers need room, so with any the text has a line to itself.
  const row = (...middle: HTMLElement[]) => el('div', 'composer-row', attach.element, ...middle, send.element);
  const box = pieceView(pieces?.composer, context, {
    whole: () =>
      fixed(
        el('div', 'composer', files.element, ...(choices.length > 0 ? [field, row(toolbar)] : [row(field, toolbar)])),
      )(),
    input: fixed(field),
    attach: fixed(attach.element),
    files: fixed(files.element),
    tools: fixed(toolbar),
    send: fixed(send.element),
  });

  const suggestions = suggestionsView(context, root, (text) => {
    setText(text);
    submit();
  });
  const queue = pieceView(pieces?.queue, context, { whole: () => queueView(context) });
  const anchor = el('div', 'composer-anchor', ...tools.flatMap((tool) => tool.popup ?? []), box.element);
  const element = el('div', 'compose', queue.element, suggestions.element, ...headers.elements, anchor);

  // Not every browser can make a text box follow its text by a style.
  const fit = whenChanged((text: string) => {
    if (globalThis.CSS?.supports?.('field-sizing', 'content')) return;
    field.style.height = '';
    if (text && field.scrollHeight > 0) field.style.height = `${field.scrollHeight}px`;
  });

  function drawDraft(): void {
    const state = draft.get();
    if (field.value !== state.text) field.value = state.text;
    fit(state.text);
    tray.update(state);
    suggestions.setTyping(state.text !== '');
    drawButtons(stops, hasContent(state));
  }
  const unsubscribe = draft.subscribe(drawDraft);
  attachments.restore();
  drawDraft();

  const views = [queue, suggestions, headers, extras, send, attach, files, box];
  return {
    element,
    controls,
    /** The page has given new options. */
    refresh() {
      suggestions.refresh();
      for (const tool of tools) tool.update?.();
    },
    update(snapshot: Snapshot) {
      if (stops !== canStop(snapshot.run)) drawButtons(!stops, hasContent(draft.get()));
      stops = canStop(snapshot.run);
      for (const view of views) view.update(snapshot);
    },
    dispose() {
      unsubscribe();
      if (turnFields.get(store) === fields) turnFields.delete(store);
      for (const view of [...views, ...tools]) view.dispose?.();
    },
  };
}
