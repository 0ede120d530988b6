import { createSession } from 'runglass';
import { mountThread } from 'runglass/dom';
import 'runglass/styles.css';
import type { Stage } from '../adapter.ts';

export default function mount({ root, fetch, messages }: Stage) {
  const session = createSession({ url: '/api/chat', fetch, messages });
  mountThread(root, session);
  return () => session.send('Question');
}
