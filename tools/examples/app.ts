// Everything that `npm start` serves. The tests start it by the same call.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import { sampleMemories } from '../../web/dev/testing/memory.ts';
import { DEFAULT_PACE_MS } from '../../web/dev/testing/playback.ts';
import { fileStore } from '../../web/entries/server.ts';
import { ABOUT_URL, NOTES_URL, type Note } from '../../web/examples/notes/contract.ts';
import { sleep } from '../../web/server/waiting.ts';
import type { FeedbackEvent } from '../../web/session/options.ts';
import { type Pause, sampleMailbox } from '../backend/assistant/mailbox.ts';
import { chooseModel, type Environment } from '../backend/assistant/model.ts';
import { notes } from '../backend/assistant/notes.ts';
import { assistantRoutes } from '../backend/assistant/route.ts';
import { assistantTools } from '../backend/assistant/tools.ts';
import { addFeedback, type Routes, serveBackend } from '../backend/serve.ts';
import { supportRoute } from '../backend/support/route.ts';
import { serveExamples } from './serve.ts';

const PAUSES_MS = { text: 20, leaving: 2500, receipt: 2500 };

export interface AppOptions {
  /** Where feedback.jsonl goes, and the threads, memories and emails in .runglass. */
  folder: string;
  /** Any free port by default. */
  port?: number;
  /** Where a model may be named. */
  env?: Environment;
  /** Milliseconds between a script's events. The assistant's pauses are in proportion. */
  pace?: number;
  /** Takes the place of the assistant's pauses. */
  pause?: Pause;
  /** Serves what is not under /api/: the examples by default. */
  pages?: RequestListener;
  onLog?(line: string): void;
}

/** The memories outlast a restart, as the threads that quote them do. */
function memoriesIn(file: string) {
  const saved = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
  return sampleMemories(saved, (memories) => writeFileSync(file, JSON.stringify(memories)));
}

function noteResponse(note: Note, { headers }: Request): Response {
  // A browser may answer Back from its cache, which must not mistake one form for the other.
  const vary = { vary: 'accept' };
  if (!headers.get('accept')?.includes('text/html')) return Response.json(note, { headers: vary });
  return new Response(null, { status: 302, headers: { ...vary, location: `/note/?id=${note.id}` } });
}

export async function serveApp(options: AppOptions) {
  const { folder, port, env = {}, pace = DEFAULT_PACE_MS, pages = serveExamples(), onLog } = options;
  const { pause = (before, signal) => sleep((PAUSES_MS[before] * pace) / DEFAULT_PACE_MS, signal) } = options;
  const { model, name } = await chooseModel(env, pause);
  const data = join(folder, '.runglass');
  await mkdir(data, { recursive: true });
  const store = fileStore(data);
  const memories = memoriesIn(join(data, 'memories.json'));
  const onFeedback = (event: FeedbackEvent) => addFeedback(folder, event);

  const routes: Routes = {
    ...assistantRoutes({
      model,
      store,
      tools: assistantTools(sampleMailbox(join(data, 'mail'), pause), memories.list),
      onFeedback,
      onRunEnd: ({ outcome, events }) => onLog?.(`${outcome} at event ${events}`),
    }),
    [ABOUT_URL]: async () => Response.json({ model: name }),
    '/api/memory': memories.route,
    '/api/support': supportRoute(() => sleep(pace), { traces: store, onFeedback }),
  };
  for (const note of notes) routes[NOTES_URL + note.id] = async (request) => noteResponse(note, request);

  const running = await serveBackend({
    port,
    pace,
    routes,
    fallback: pages,
    feedbackFolder: folder,
    traces: store,
    onLog,
  });
  return { ...running, model: name };
}
