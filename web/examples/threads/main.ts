// Several threads, kept in IndexedDB. Reload in the middle of a run, or open a second tab.
import 'runglass/styles.css';
import 'runglass/threads.css';
import './page.css';
import { createThreads, indexedDbStore, mountThreads } from 'runglass/threads';

const threads = createThreads({
  store: indexedDbStore('runglass-example'),
  session: {
    url: '/api/chat',
    cancel: '/api/chat/cancel',
    lookup: '/api/chat/lookup',
    resume: '/api/chat/resume?threadId={threadId}&runId={runId}',
    tools: { search_notes: { risk: 'read' }, save_draft: { risk: 'reversible' } },
  },
});

mountThreads(document.querySelector('main') as HTMLElement, threads, {
  suggestions: ['Summarise my launch notes and email the team'],
});
