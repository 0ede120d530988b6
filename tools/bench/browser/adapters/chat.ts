// The whole chat, with coloured code and formulas.
import { createSession } from 'runglass';
import { mountChat } from 'runglass/dom';
import { highlight } from 'runglass/highlight';
import { math } from 'runglass/math';
import 'runglass/styles.css';
import type { Stage } from '../adapter.ts';

export const options = { markdown: { extras: [highlight(), math()] } };

export function fillPage(root: HTMLElement): HTMLElement {
  // The typeface is that of every other contender.
  root.style.cssText = 'height: 100%; --rg-font: sans-serif';
  return root;
}

export default function mount({ root, fetch, messages }: Stage) {
  const session = createSession({ url: '/api/chat', fetch, messages });
  mountChat(fillPage(root), session, options);
  return () => session.send('Question');
}
