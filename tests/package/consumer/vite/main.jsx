import { StrictMode, version } from 'react';
import { createRoot } from 'react-dom/client';
import { Chat, useSession } from 'runglass/react';
import 'runglass/styles.css';

function App() {
  const session = useSession({ url: import.meta.env.VITE_CHAT_URL });
  return <Chat session={session} />;
}

document.title = `React ${version}`;
createRoot(document.getElementById('root')).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
