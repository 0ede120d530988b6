// The React view with a team's own message, avatar, status, headings, links and classes.
import { createRoot } from 'react-dom/client';
import { createSession } from 'runglass';
import { type Components, Stock, Thread } from 'runglass/react';
import 'runglass/styles.css';
import type { Stage } from '../adapter.ts';

const components: Components = {
  Message: ({ message }) => (
    <div className={message.role}>
      <Stock name="avatar" />
      <Stock name="content" />
      <Stock name="actions" />
    </div>
  ),
  Avatar: () => <b>Sample Shop</b>,
  Tool: ({ children }) => <section>{children}</section>,
  Status: ({ children }) => <div>{children}</div>,
  h2: ({ children }) => <h2>{children}</h2>,
  a: (props) => <a {...props} />,
};

export default function mount({ root, fetch, messages }: Stage) {
  const session = createSession({ url: '/api/chat', fetch, messages });
  const classNames = { bubble: 'bubble', markdown: { li: 'item' } };
  createRoot(root).render(<Thread session={session} components={components} classNames={classNames} />);
  return () => session.send('Question');
}
