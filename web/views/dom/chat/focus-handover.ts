// When a composer is replaced by another for the same conversation, the new one takes over the focus and the caret.
import type { SnapshotSource } from '../../../session/types.ts';
import { focusedNear } from '../base/elements.ts';

const left = new WeakMap<SnapshotSource, (composer: Element) => void>();

const controlsIn = (composer: Element) => [
  ...composer.querySelectorAll<HTMLTextAreaElement>('textarea, input, select, button'),
];
const kindOf = (control: Element) => `${control.localName} ${control.getAttribute('part')}`;

export function leaveFocus(store: SnapshotSource, composer: Element): void {
  const focused = focusedNear(composer) as HTMLTextAreaElement | null;
  if (!focused || !composer.contains(focused)) return;
  const alike = (within: Element) => controlsIn(within).filter((control) => kindOf(control) === kindOf(focused));
  const index = alike(composer).indexOf(focused);
  const { selectionStart, selectionEnd, selectionDirection } = focused;
  left.set(store, (next) => {
    const control = alike(next)[index];
    control?.focus({ preventScroll: true });
    if (typeof selectionStart === 'number')
      control?.setSelectionRange(selectionStart, selectionEnd, selectionDirection);
  });
  setTimeout(() => left.delete(store));
}

export function takeFocus(store: SnapshotSource, composer: Element): void {
  const restore = left.get(store);
  // React fills its pieces a moment later.
  if (restore) queueMicrotask(() => restore(composer));
}
