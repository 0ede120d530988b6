// Keeps the latest text in view until the reader scrolls away from it.
import type { SnapshotSource } from '../../../session/types.ts';
import { focusedNear } from '../base/elements.ts';

const NEAR_END_PIXELS = 32;

export const distanceToEnd = (scroller: Element) => scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop;

export interface Follower {
  /** Scrolls to the end, and follows from there. */
  jump(): void;
  dispose(): void;
}

/** `content` is the one child of `scroller`. `onChange` hears whether the text is being followed. */
export function followText(
  scroller: HTMLElement,
  content: HTMLElement,
  store: SnapshotSource,
  onChange?: (following: boolean) => void,
): Follower {
  let following = true;
  let lastTop = 0;
  // A welcome is read from its top.
  const isEmpty = () => store.getSnapshot().messages.length === 0;

  function setFollowing(value: boolean): void {
    following = value || isEmpty();
    onChange?.(following);
  }

  function jump(): void {
    setFollowing(true);
    scroller.scrollTop = scroller.scrollHeight;
    lastTop = scroller.scrollTop;
  }

  function onScroll(): void {
    const top = scroller.scrollTop;
    // Content that shrinks pulls the position up too, but leaves it at the end.
    if (top < lastTop) setFollowing(distanceToEnd(scroller) < 2);
    else if (top > lastTop && !following) setFollowing(distanceToEnd(scroller) < NEAR_END_PIXELS);
    lastTop = top;
  }

  // A card that the reader opens stays where it is, and so does a message whose version they change.
  function onClick({ target }: Event): void {
    if ((target as Element).closest('summary, .rg-branches')) following = false;
  }

  function onResize(): void {
    if (!following) setFollowing(distanceToEnd(scroller) < 2);
    else if (!isEmpty()) {
      jump();
      // Neither a phone's keyboard nor a growing answer may push away the box in which the user is typing.
      const focused = focusedNear(content);
      if (focused?.localName === 'textarea' && content.contains(focused)) focused.scrollIntoView({ block: 'nearest' });
    }
  }

  scroller.addEventListener('scroll', onScroll);
  content.addEventListener('click', onClick);
  // Observers run once layout is done, so measuring there forces none. jsdom has neither.
  const observer = typeof ResizeObserver === 'function' ? new ResizeObserver(onResize) : undefined;
  observer?.observe(content);
  observer?.observe(scroller);
  return {
    jump,
    dispose() {
      observer?.disconnect();
      scroller.removeEventListener('scroll', onScroll);
      content.removeEventListener('click', onClick);
    },
  };
}
