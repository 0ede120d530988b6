// Rendered on the server and in the browser.
import { createContext, useContext } from 'react';
import { Chat, toolComponent, useSession } from 'runglass/react';
import { z } from 'zod/mini';

export const Unit = createContext('K');

export const stored = [
  { id: 'q', role: 'user', parts: [{ type: 'text', text: '<i>Weather?</i>' }] },
  {
    id: 'a',
    role: 'assistant',
    parts: [
      { type: 'tool-weather', toolCallId: 'c0', state: 'output-available', input: { city: 'Oslo' }, output: 4 },
      { type: 'text', text: 'It is **cold**.' },
    ],
  },
];

const Weather = toolComponent({ input: z.object({ city: z.string() }) }, ({ input, output }) => {
  const unit = useContext(Unit);
  if (input.city === 'Atlantis') throw new Error('No such city');
  return <output>{`${input.city}: ${output} ${unit}`}</output>;
});

export function App({ unit = '°C', onSession, ...options }) {
  const session = useSession({ url: '/chat', messages: stored, ...options });
  onSession?.(session);
  return (
    <Unit.Provider value={unit}>
      <Chat session={session} tools={{ weather: Weather }} strings={{ approve: () => unit }} />
    </Unit.Provider>
  );
}
