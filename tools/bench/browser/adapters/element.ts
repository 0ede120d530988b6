// Unlike the other views, this is the whole chat, with its composer and its own scrolling.
import 'runglass/element';
import type { Stage } from '../adapter.ts';

export default function mount({ root, fetch, messages }: Stage) {
  const chat = document.createElement('runglass-chat');
  chat.sessionOptions = { url: '/api/chat', fetch, messages };
  // The typeface of every other contender.
  chat.style.setProperty('--rg-font', 'sans-serif');
  root.style.height = '100%';
  root.append(chat);
  return async () => chat.session?.send('Question');
}
