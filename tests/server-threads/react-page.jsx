import { StrictMode, useSyncExternalStore } from 'react';
import { createRoot } from 'react-dom/client';
import { Chat, Messages } from 'runglass/react';
import 'runglass/styles.css';
import { createThreads } from 'runglass/threads';
import '../browser/page.css';

const threads = createThreads({ server: '/api/chat' });
const Line = ({ message }) => <li>{message.parts.map(({ text }) => text).join('')}</li>;

function App() {
  const { session } = useSyncExternalStore(threads.subscribe, threads.getSnapshot);
  if (!session) return null;
  return (
    <>
      <ol id="lines" hidden>
        <Messages session={session} component={Line} />
      </ol>
      <Chat session={session} />
    </>
  );
}

createRoot(document.querySelector('main')).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
