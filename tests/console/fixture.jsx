import 'runglass/styles.css';
import 'runglass/console.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { createConsole } from 'runglass/console';
import * as views from 'runglass/console-react';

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
