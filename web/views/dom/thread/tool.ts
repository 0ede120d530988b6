// A tool call: one line that expands to its input and output, and a note when it needs the reader.
import type { ToolLook, ToolPart } from '../../../session/snapshot.ts';
import { el, fill, whenChanged, withAttributes } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import { named, slotView } from '../base/slot.ts';
import { spelled, spelledText } from '../base/spelled.ts';
import { card } from './card.ts';
import { type Context, ownViews } from './context.ts';
import { hintFor, lookOf, toolLabel, toolStatusText, toolTitle } from './labels.ts';
import { pieceView } from './pieces.ts';
import { noteFor } from './tool-note.ts';
import { shownInput, valueSection } from './value.ts';

/** A call's input and output, drawn into `element`. */
function valuesView(element: HTMLElement, { strings }: Context): View<ToolPart> {
  let part: ToolPart;
  let inputSection: HTMLElement | undefined;
  const [input, output, name] = [el('div', 'result'), el('div', 'result'), el('code', 'tool-name')];
  element.append(input, output, name);

  const drawInput = whenChanged((value: unknown, inputText: string | undefined, isGrowing: boolean) => {
    // An input that is already clipped looks the same however much it grows.
    if (isGrowing && inputSection?.hasAttribute('data-clipped')) return;
    const latest = () => shownInput(part.input, part.inputText);
    inputSection =
      value === undefined ? undefined : valueSection(strings.input, shownInput(value, inputText), strings, latest);
    fill(input, inputSection);
  });
  const drawOutput = whenChanged((value: unknown, preliminary?: boolean) =>
    fill(
      output,
      value !== undefined && valueSection(preliminary ? strings.preliminaryOutput : strings.output, value, strings),
    ),
  );
  return {
    element,
    update(next) {
      if (!part) fill(name, spelled(next.name));
      part = next;
      drawInput(part.input, part.inputText, part.status === 'input_streaming');
      drawOutput(part.output, part.preliminary);
    },
  };
}

/** The line that expands, drawn into `element`. */
function lineView(element: HTMLElement, context: Context): View<ToolPart> {
  const { strings } = context;
  let part: ToolPart;
  let values: View<ToolPart> | undefined;
  const drawBody = () => {
    values ??= valuesView(head.body, context);
    values.update(part);
  };
  const head = card('call', drawBody);
  element.append(head.element);

  const drawHint = whenChanged((hint: string) => head.drawHint(spelledText(hint, false)));
  const drawStatus = whenChanged((status: string, look: ToolLook, folds?: boolean, _title?: string) => {
    const label = toolLabel(part, strings);
    head.drawName(label);
    head.element.toggleAttribute('data-quiet', Boolean(folds));
    head.drawStatus(toolStatusText(part, strings));
    withAttributes(element, {
      'data-tool': part.name,
      'data-status': status,
      'data-look': look,
      'data-routine': folds ? '' : undefined,
      // "Searched your notes" needs no "Done" beside it.
      'data-said': look === status && label !== toolTitle(part) ? '' : undefined,
    });
  });
  return {
    element,
    update(next) {
      part = next;
      drawStatus(part.status, lookOf(part), part.folds, part.title);
      drawHint(hintFor(part, strings));
      if (head.element.open) drawBody();
    },
  };
}

/** The call's note and its tool's own component, drawn into `element`. */
function extrasView(element: HTMLElement, context: Context, showsNote = (_part: ToolPart) => true): View<ToolPart> {
  let part: ToolPart;
  let own: View<ToolPart> | undefined;
  let isPlain = true;
  const note = element.appendChild(el('div', 'note'));
  const drawNote = () => fill(note, ...(showsNote(part) ? noteFor(part, context, !isPlain) : []));

  function showPlain(shown: boolean): void {
    if (shown === isPlain) return;
    isPlain = shown;
    drawNote();
  }

  const drawChanges = whenChanged((name: string, ..._noteFacts: unknown[]) => {
    const slot = named(context.options.tools, name);
    if (slot && !own) {
      own = slotView(slot, { dispatch: context.dispatch, showPlain });
      element.append(own.element);
    }
    drawNote();
  });
  return {
    element,
    update(next) {
      part = next;
      drawChanges(part.name, part.status, lookOf(part), part.error, part.resolvedByUser, part.undo, showsNote(part));
      own?.update(part);
    },
    dispose: () => own?.dispose?.(),
  };
}

function together(first: View<ToolPart>, second: View<ToolPart>): View<ToolPart> {
  return {
    element: second.element,
    update(part) {
      first.update(part);
      second.update(part);
    },
    dispose() {
      first.dispose?.();
      second.dispose?.();
    },
  };
}

export function toolView(context: Context): View<ToolPart> {
  const element = el('div', 'tool');
  return together(lineView(element, context), extrasView(element, context));
}

/** The stock card or the page's. Below the page's stay the tool's own component and what the reader must answer. */
export function callView({ name }: ToolPart, context: Context): View<ToolPart> {
  const byName = named(ownViews(context.options).toolCards, name);
  const piece = byName ?? context.options.pieces?.tool;
  // A hidden call gets here only when it needs the reader.
  if (!piece) return toolView(context);

  let latest: ToolPart;
  let stocks = 0;
  const own = pieceView(piece, context, {
    whole() {
      stocks++;
      extras.update(latest);
      return { ...lineView(el('div', 'tool'), context), dispose: () => void stocks-- };
    },
    content: () => valuesView(el('div', 'card-body'), context),
  });
  const element = el('div', 'own-tool', own.element);
  const asks = (part: ToolPart) => part.status === 'awaiting_input' || Boolean(part.undoable || part.undo);
  const extras = extrasView(
    element,
    context,
    (part) => stocks > 0 || lookOf(part) === 'unknown' || (!byName && asks(part)),
  );
  const view = together(own, extras);
  return {
    ...view,
    update(part) {
      latest = part;
      view.update(part);
    },
  };
}
