// The page makes the request and feeds each chunk to a reducer. It shows only what the reducer returns.
import 'runglass/styles.css';
import './page.css';
import '../navigation.ts';
import { createReducer } from 'runglass';

const reducer = createReducer({ protocol: 'ai-sdk' });
const button = document.querySelector('main button');

reducer.subscribe(() => {
  const { run, messages } = reducer.getSnapshot();
  const rows = messages.flatMap(({ role, parts }) =>
    parts.map((part) => {
      const row = document.createElement('li');
      Object.assign(row.dataset, { role, type: part.type });
      row.textContent = part.type === 'tool' ? `${part.name}: ${part.status}` : part.text;
      return row;
    }),
  );
  document.querySelector('ul').replaceChildren(...rows);
  document.querySelector('[role=status]').textContent = run.error?.message ?? run.status;
  button.disabled = run.working;
});

button.onclick = async () => {
  // The reducer writes the request, so that its history is valid and true.
  const effects = reducer.dispatch({ type: 'send', text: 'What is left to do before the launch?' });
  const request = effects.find((effect) => effect.type === 'fetch');
  if (!request) return;
  try {
    const response = await fetch('/api/chat', {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: request.json,
    });
    reducer.dispatch({ type: 'response', status: response.status });
    const reader = response.body.getReader();
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) reducer.feed(chunk.value);
    reducer.end();
  } catch (error) {
    reducer.dispatch({ type: 'end', error: String(error) });
  }
};
