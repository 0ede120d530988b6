// The page makes the request and feeds each chunk to a reducer. It shows only what the reducer returns.
import 'runglass/styles.css';
import '../own-fetch/page.css';
import '../navigation.ts';
import { StrictMode, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { createReducer, type Message, type Reducer } from 'runglass';
import { Markdown, Messages, useRun } from 'runglass/react';

async function ask(reducer: Reducer, text: string): Promise<void> {
  const request = reducer.dispatch({ type: 'send', text }).find((effect) => effect.type === 'fetch');
  if (!request) return;
  try {
    const headers = { 'content-type': 'application/json' };
    const { status, body } = await fetch('/api/chat', { method: 'POST', headers, body: request.json });
    reducer.dispatch({ type: 'response', status });
    await body?.pipeTo(new WritableStream({ write: (chunk) => void reducer.feed(chunk) }));
    reducer.end();
  } catch (error) {
    reducer.dispatch({ type: 'end', error: String(error) });
  }
}

function Row({ message }: { message: Message }) {
  return message.parts.map((part) => (
    <li key={part.key} data-role={message.role} data-type={part.type}>
      {part.type === 'tool' && `${part.name}: ${part.status}`}
      {part.type === 'text' && <Markdown text={part.text} status={part.status} />}
    </li>
  ));
}

function App() {
  const [reducer] = useState(() => createReducer({ protocol: 'ai-sdk' }));
  const run = useRun(reducer);
  return (
    <>
      <div className="controls">
        <button
          className="rg-button"
          type="button"
          disabled={run.working}
          onClick={() => ask(reducer, 'What is left to do before the launch?')}
        >
          Ask
        </button>
        <p role="status">{run.error?.message ?? run.status}</p>
      </div>
      <ul className="parts">
        <Messages session={reducer} component={Row} />
      </ul>
    </>
  );
}

createRoot(document.querySelector('main') as Element).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
