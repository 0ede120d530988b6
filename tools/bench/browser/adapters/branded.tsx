import { createRoot } from 'react-dom/client';
import { createSession } from 'runglass';
import { Thread } from 'runglass/react';
import 'runglass/styles.css';
import type { Stage } from '../adapter.ts';
import { brand } from '../brand.tsx';

export default function mount({ root, fetch, messages }: Stage) {
  const session = createSession({ url: '/api/chat', fetch, messages });
  createRoot(root).render(<Thread session={session} {...brand} />);
  return () => session.send('Question');
}
