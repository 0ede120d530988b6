// The gateway's page.
import { createThreads, mountThreads } from '../entries/threads.ts';
import { headers, main } from './shared/server.ts';

mountThreads(main, createThreads({ server: 'api/chat', session: { headers } }));
