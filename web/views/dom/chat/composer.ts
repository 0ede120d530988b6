import type { Snapshot } from '../../../session/snapshot.ts';
import type { Store } from '../../../session/types.ts';
import { button, el, whenChanged, withAttributes } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import { slotViews } from '../base/slot.ts';
import { textField } from '../base/text-entry.ts';
import { attachmentsView } from './attachments.ts';
import type { ChatContext, Composer } from './context.ts';
import { draftOf } from './draft.ts';
import { queueView } from './queue.ts';
import { suggestionsView } from './suggestions.ts';

/** Files may be dropped anywhere on `root`. */
export function composerView(
  store: Store,
  context: ChatContext,
  root: HTMLElement,
  onSend?: () => void,
): View<Snapshot> & { controls: Composer } {
  const { strings, options, dispatch } = context;
  const { whenWorking } = options;
  const draft = draftOf(store.getSnapshot().threadId, options.drafts);
  let canStop = false;
  let sendsOnceAttached = false;

  const hasContent = () => field.value.trim() !== '' || attachments.count() > 0;

  function submit(): void {
    sendsOnceAttached = attachments.isBusy();
    if (sendsOnceAttached || !hasContent()) return;
    dispatch({ type: 'send', text: field.value, files: attachments.take(), whenWorking });
    controls.text = '';
    onSend?.();
  }

  const drawButtons = whenChanged((stops: boolean, filled: boolean) => {
    withAttributes(primary, { 'data-action': stops ? 'stop' : 'send', 'aria-disabled': !stops && !filled });
    primary.textContent = stops ? strings.stop : strings.send;
    enqueue.hidden = !stops || !filled;
  });

  function onEdit(): void {
    sendsOnceAttached = false;
    draft.save(field.value);
    suggestions.setTyping(field.value !== '');
    drawButtons(canStop, hasContent());
  }

  const field = textField('input', strings.message, submit);
  field.oninput = onEdit;
  // Send and Stop are one button, so that it keeps the focus. A double click's second click is ignored, or it would
  // stop what the first one sent.
  const primary = button('button primary', strings.send, (event) => {
    if (event.detail === 2) return;
    if (canStop) dispatch({ type: 'stop' });
    else submit();
  });
  const enqueue = button('button', whenWorking === 'interrupt' ? strings.stopAndSend : strings.addToQueue, () => {
    submit();
    context.refocus();
  });
  const attachments = attachmentsView(store, context, root, (lostFile) => {
    // A message never goes without a file that it was meant to carry.
    if (sendsOnceAttached && !lostFile) submit();
    else onEdit();
  });
  const controls: Composer = {
    get text() {
      return field.value;
    },
    set text(text) {
      field.value = text;
      onEdit();
    },
    attach: attachments.add,
    focus: () => field.focus(),
  };
  const suggestions = suggestionsView(context, root, (text) => {
    controls.text = text;
    submit();
  });
  const queue = queueView(context);

  const slotContext = { dispatch, composer: controls };
  const headers = slotViews(options.plugins?.map((plugin) => plugin.composerHeader) ?? [], slotContext);
  const extras = slotViews(options.plugins?.map((plugin) => plugin.composerActions) ?? [], slotContext);
  const row = el('div', 'composer-row', attachments.picker, field, ...extras.elements, enqueue, primary);
  const box = el('div', 'composer', attachments.element, row);
  controls.text = draft.load();

  return {
    element: el('div', 'compose', queue.element, suggestions.element, ...headers.elements, box),
    controls,
    update(snapshot) {
      const stops = snapshot.run.working && snapshot.run.allowed.includes('stop');
      if (stops !== canStop) drawButtons(stops, hasContent());
      canStop = stops;
      for (const view of [queue, suggestions, headers, extras]) view.update(snapshot);
    },
    dispose() {
      for (const view of [attachments, headers, extras]) view.dispose();
    },
  };
}
