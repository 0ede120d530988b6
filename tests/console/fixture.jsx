import 'runglass/styles.css';
import 'runglass/console.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { createConsole } from 'runglass/console';
import * as views from 'runglass/console-react';

/** Stops a live run once a call of it is running, with no way to ask the backend what became of that call. */
window.stopAfter = (log) => {
  const runs = createConsole();
  const body = new ReadableStream({ start: (stream) => stream.enqueue(new TextEncoder().encode(log)) });
  const session = runs.createSession({ protocol: 'native', url: '/runs', fetch: async () => new Response(body) });
  session.subscribe(() => session.getSnapshot().run.status === 'running_tool' && session.stop());
  void session.send('Deploy');
  createRoot(document.querySelector('main')).render(<views.Console runs={runs} />);
};

window.show = (log) => {
  const runs = createConsole({ resolve: () => '<img src=x onerror=alert(1)>' });
  const [run] = runs.load(log);
  createRoot(document.querySelector('main')).render(
    <StrictMode>
      <views.Inbox runs={runs} />
      <views.StatusPanel run={run} strings={{ status: 'Stand' }} />
      <views.EvidencePanel run={run} />
      <views.TimelinePanel run={run} />
      <views.LatencyPanel run={run} />
      <views.RecoveryPanel run={run} />
    </StrictMode>,
  );
};
