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
  const asked = session.getSnapshot().messages.findLast(({ role }) => role === 'user')?.parts[0];
  // Unlike encodeURIComponent, this leaves no quote for the shell to read.
  const query = new URLSearchParams({ q: asked?.type === 'text' ? asked.text : (suggestions[0] as string) });
  const command = `curl -sN '${location.origin}/api/ask?${query}' | npx runglass tail`;
  if (find('#command').textContent !== command) find('#command').textContent = command;
}
showCommand();
session.subscribe(showCommand);
