// A text box with its buttons.
import { button, el, withAttributes } from './elements.ts';

const IME_KEY_CODE = 229;

export const isTouchScreen = (): boolean => Boolean(globalThis.matchMedia?.('(pointer: coarse)').matches);

type Key = Pick<KeyboardEvent, 'key' | 'keyCode' | 'isComposing' | 'shiftKey' | 'ctrlKey' | 'metaKey'>;

/** Safari has already ended the composition when it sends its last key, and tells it only by its code. */
export const isComposing = (event: Key): boolean => event.isComposing || event.keyCode === IME_KEY_CODE;

/**
 * Enter submits and Shift+Enter starts a line. A phone has no Shift, so there Enter starts a line, if the text may have
 * several, and a keyboard that is plugged in submits with Ctrl or Command.
 */
export function isSubmitKey(event: Key, oneLine = false): boolean {
  if (event.key !== 'Enter' || event.shiftKey || isComposing(event)) return false;
  return oneLine || event.ctrlKey || event.metaKey || !isTouchScreen();
}

export function textField(names: string, label: string, submit: () => void, oneLine?: boolean): HTMLTextAreaElement {
  const field = withAttributes(el('textarea', names), {
    rows: 1,
    dir: 'auto',
    'aria-label': label,
    placeholder: label,
  });
  field.onkeydown = (event) => {
    if (event.defaultPrevented || !isSubmitKey(event, oneLine)) return;
    event.preventDefault();
    submit();
  };
  return field;
}

export function cancelOnEscape(form: HTMLElement, cancel: () => void): void {
  form.onkeydown = (event) => {
    if (event.key !== 'Escape' || event.isComposing) return;
    // A dialog or a popover that holds the form would close too.
    event.preventDefault();
    cancel();
  };
}

interface Handlers {
  /** Gets no blank text, unless `takesBlank` says so. */
  submit(text: string): void;
  takesBlank?(): boolean;
  /** Enter submits it on a phone too. */
  oneLine?: boolean;
  /** Escape does the same. */
  cancel?: [label: string, run: () => void];
}

export function textEntry(label: string, submitLabel: string, { submit, cancel, takesBlank, oneLine }: Handlers) {
  const commit = () => (field.value.trim() || takesBlank?.() ? submit(field.value) : field.focus());
  const field = textField('field', label, commit, oneLine);
  const element = el(
    'div',
    'entry',
    field,
    cancel && button('button', ...cancel),
    button('button', submitLabel, commit),
  );
  if (cancel) cancelOnEscape(element, cancel[1]);
  return { element, field };
}
