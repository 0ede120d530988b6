// The DOM view, with coloured code and formulas.
import { createSession } from 'runglass';
import { mountThread } from 'runglass/dom';
import { highlight } from 'runglass/highlight';
import { math } from 'runglass/math';
import 'runglass/styles.css';
import type { Stage } from '../adapter.ts';

const extras = [highlight(), math()];

export default function mount({ root, fetch, messages }: Stage) {
  const session = createSession({ url: '/api/chat', fetch, messages });
  mountThread(root, session, { markdown: { extras } });
  return () => session.send('Question');
}
