// A server component: it runs the core itself, and renders client components that the package marks as such.
import { renderMarkdown } from 'runglass';
import { Markdown } from 'runglass/react';
import { Assistant } from './assistant.jsx';

export default function Page() {
  return (
    <main data-html={renderMarkdown('*server*')}>
      <Markdown text="# Rendered on the server" />
      <Assistant url={process.env.CHAT_URL} />
    </main>
  );
}
