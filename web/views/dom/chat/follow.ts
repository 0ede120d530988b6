// Keeps the latest text in view until the reader scrolls away from it.
import { button, whenChanged, withIcon } from '../base/elements.ts';
import type { ChatContext } from './context.ts';

const NEAR_END_PIXELS = 32;

export function follow(scroller: HTMLElement, content: HTMLElement, context: ChatContext) {
  let following = true;
  let lastTop = 0;
  const distanceToEnd = () => scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop;
  const drawOffer = whenChanged((hidden: boolean) => {
    element.hidden = hidden;
  });

  function setFollowing(value: boolean): void {
    following = value;
    drawOffer(following);
  }

  function jump(): void {
    setFollowing(true);
    scroller.scrollTop = scroller.scrollHeight;
    lastTop = scroller.scrollTop;
  }

  const element = button('button jump', context.strings.jumpToLatest, () => {
    jump();
    context.refocus();
  });
  withIcon('down', element);
  drawOffer(true);

  scroller.onscroll = () => {
    const top = scroller.scrollTop;
    // Content that shrinks pulls the position up too, but leaves it at the end.
    if (top < lastTop) setFollowing(distanceToEnd() < 2);
    else if (top > lastTop && !following) setFollowing(distanceToEnd() < NEAR_END_PIXELS);
    lastTop = top;
  };
  // A card that the reader opens stays where it is.
  content.onclick = (event) => {
    if ((event.target as Element).closest('summary')) following = false;
  };

  const onResize = () => (following ? jump() : setFollowing(distanceToEnd() < 2));
  // Observers run once layout is done, so measuring there forces none. jsdom has neither.
  const observer = typeof ResizeObserver === 'function' ? new ResizeObserver(onResize) : undefined;
  observer?.observe(content);
  observer?.observe(scroller);
  return { element, jump, dispose: () => observer?.disconnect() };
}
