// The worker that Vite and webpack bundle. Its imports are static, since Vite by default cannot split a worker.
import * as core from 'shiki/core';
import * as engine from 'shiki/engine/javascript';
import { answerCalls } from './messages.ts';

answerCalls(async () => [core, engine]);
