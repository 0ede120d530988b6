// A question-answering agent in the native protocol. Its backend is tools/backend/ask.ts.
import 'runglass/styles.css';
import 'runglass/trust.css';
import 'runglass/console.css';
import './page.css';
import '../navigation.ts';
import { createSession } from 'runglass';
import { createConsole, mountLatency, mountTimeline } from 'runglass/console';
import { mountChat } from 'runglass/dom';
import { trust } from 'runglass/trust';

interface Search {
  query?: string;
  broad?: boolean;
}

const suggestions = [
  'What happens when I press Stop?',
  'How are secrets kept out of a log?',
  'Can an approval expire?',
];
const find = (selector: string) => document.querySelector(selector) as HTMLElement;

const run = createConsole().add();
const session = createSession({
  protocol: 'native',
  url: '/api/ask',
  tools: { search: { risk: 'read' } },
  onInput: run.onInput,
});

mountChat(find('main'), session, { suggestions, usage: true, attachments: false, plugins: [trust()] });
mountTimeline(find('#panels'), run);
mountLatency(find('#panels'), run);

function showCommand(): void {
  // The search says what was asked. After "Try a broader search", the last message does not.
  const parts = session.getSnapshot().messages.flatMap((message) => message.parts);
  const searches = parts.flatMap((part) => (part.type === 'tool' && part.input ? [part.input as Search] : []));
  const { query: q = suggestions[0] as string, broad } = searches.at(-1) ?? {};
  // Unlike encodeURIComponent, this leaves no quote for the shell to read.
  const query = new URLSearchParams({ q, ...(broad && { broad: '1' }) });
  const command = `curl -sN '${location.origin}/api/ask?${query}' | npx runglass tail`;
  if (find('#command').textContent !== command) find('#command').textContent = command;
}
showCommand();
session.subscribe(showCommand);
