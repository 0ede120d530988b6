// A text box with its buttons.
import { button, el, withAttributes } from './elements.ts';

const IME_KEY_CODE = 229;

/** Enter submits and Shift+Enter starts a line. The Enter that ends an IME's composition does neither. */
export function textField(names: string, label: string, submit: () => void): HTMLTextAreaElement {
  const field = withAttributes(el('textarea', names), {
    rows: 1,
    dir: 'auto',
    'aria-label': label,
    placeholder: label,
  });
  field.onkeydown = (event) => {
    // Safari has already ended the composition when it sends that key, and tells it only by its code.
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing || event.keyCode === IME_KEY_CODE) return;
    event.preventDefault();
    submit();
  };
  return field;
}

interface Handlers {
  /** Gets no blank text, unless `takesBlank` says so. */
  submit(text: string): void;
  takesBlank?(): boolean;
  /** Escape does the same. */
  cancel?: [label: string, run: () => void];
}

export function textEntry(label: string, submitLabel: string, { submit, cancel, takesBlank }: Handlers) {
  const commit = () => (field.value.trim() || takesBlank?.() ? submit(field.value) : field.focus());
  const field = textField('field', label, commit);
  const element = el(
    'div',
    'entry',
    field,
    cancel && button('button', ...cancel),
    button('button', submitLabel, commit),
  );
  element.onkeydown = (event) => {
    if (event.key === 'Escape' && !event.isComposing) cancel?.[1]();
  };
  return { element, field };
}
