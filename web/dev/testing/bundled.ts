import type { Script } from './script.ts';
import abstains from './scripts/abstains.json' with { type: 'json' };
import citations from './scripts/citations.json' with { type: 'json' };
import connectionDrops from './scripts/connection-drops.json' with { type: 'json' };
import declined from './scripts/declined.json' with { type: 'json' };
import fullFlow from './scripts/full-flow.json' with { type: 'json' };
import noResults from './scripts/no-results.json' with { type: 'json' };
import remembers from './scripts/remembers.json' with { type: 'json' };
import research from './scripts/research.json' with { type: 'json' };
import stopSent from './scripts/stop-sent.json' with { type: 'json' };
import stopUnsent from './scripts/stop-unsent.json' with { type: 'json' };
import toolFails from './scripts/tool-fails.json' with { type: 'json' };
import twoTools from './scripts/two-tools.json' with { type: 'json' };

/** The notes assistant's scripts, in the order that the demo lists them. Their data is made up. */
export const bundledScripts = [
  fullFlow,
  twoTools,
  toolFails,
  stopSent,
  stopUnsent,
  declined,
  connectionDrops,
  noResults,
  research,
  citations,
  abstains,
  remembers,
] as readonly Script[];
