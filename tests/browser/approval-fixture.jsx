import './page.css';
import 'runglass/styles.css';
import 'runglass/console.css';
import 'runglass/tools.css';
import 'runglass/element';
import { createRoot } from 'react-dom/client';
import { createSession } from 'runglass';
import { createConsole, mountStatus } from 'runglass/console';
import { mountChat } from 'runglass/dom';
import { Chat } from 'runglass/react';
import { diffView } from 'runglass/tools';

const main = document.querySelector('main');
const [posted, actions] = [[], []];

const surfaces = {
  dom: (session) => mountChat(main, session),
  actions: (session) => mountChat(main, session, { onAction: (action) => actions.push(action) }),
  react: (session) => createRoot(main).render(<Chat session={session} />),
  element: (session) => main.append(Object.assign(document.createElement('runglass-chat'), { session })),
};

/** Shows a session whose backend asks for approval of one call. */
function ask(surface, name, json) {
  const events = [
    '{"type":"start"}',
    `{"type":"tool-input-available","toolCallId":"c","toolName":${JSON.stringify(name)},"input":${json}}`,
    '{"type":"tool-approval-request","toolCallId":"c","approvalId":"p"}',
    '{"type":"finish"}',
  ];
  const fetch = async (_url, { body }) =>
    posted.push(body) > 1 ? new Promise(() => {}) : new Response(events.map((event) => `data: ${event}\n\n`).join(''));
  const runs = surface === 'console' && createConsole();
  const session = (runs ? runs.createSession : createSession)({ url: '/chat', id: 'run', fetch });
  if (runs) mountStatus(main, runs.run('run'));
  else surfaces[surface](session);
  return session.send('Go');
}

Object.assign(window, { ask, posted, actions, showDiff: (change) => main.append(diffView(change)) });
