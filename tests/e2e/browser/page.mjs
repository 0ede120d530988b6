// An open page: the real session, with each of its snapshots checked.
import { createSession } from 'runglass';
import { createThreads } from 'runglass/threads';
import { partsOf } from '../../support/snapshot.mjs';
import { checkScreen } from '../checks/screen.mjs';
import { THREAD_ID } from './device.mjs';

/** Shorter than the default, so that a stalled stream is soon noticed. */
const SILENCE_MS = 2500;

function describe(snapshot, truth) {
  const { status, stop, error, confirmation } = snapshot.run;
  const run = [
    status,
    stop && `stop ${stop}`,
    error && `${error.code} ${error.status ?? ''}`.trim(),
    confirmation && `asks to confirm${confirmation.unsettled ? ' (unsettled)' : ''}`,
    snapshot.connection.status === 'reconnecting' && 'reconnecting',
  ];
  const cards = partsOf(snapshot, 'tool').map(
    ({ id, input, status, outcomeUnknown }) =>
      `${truth.findCall(id, input)?.name ?? id} ${status}${outcomeUnknown ? ' (unknown)' : ''}`,
  );
  return `${run.filter(Boolean).join(', ')} [${cards.join(', ')}]`;
}

function openGiven({ given }, options) {
  const session = createSession({ ...options, ...given });
  return { session, dispose: session.dispose };
}

async function openStored({ store }, options, closed) {
  // A page that is closed gets no time to save.
  const write = async (...values) => !closed.aborted && store.write(...values);
  const threads = createThreads({ threadId: THREAD_ID, store: { ...store, write }, session: options });
  await threads.ready;
  const { session, problems } = threads.getSnapshot();
  if (!session) throw new Error(`The thread does not open: ${JSON.stringify(problems)}`);
  return { session, dispose: threads.dispose };
}

export async function openPage(name, device, url, world) {
  const { settings, truth, chronicle } = world;
  const closed = new AbortController();
  const page = { name, device };
  let lastSnapshot;
  let lastDescription;

  function look() {
    const snapshot = page.session?.getSnapshot();
    if (closed.signal.aborted || snapshot === lastSnapshot) return;
    lastSnapshot = snapshot;
    const description = describe(snapshot, truth);
    if (description !== lastDescription) chronicle.note(name, `shows ${description}`);
    lastDescription = description;
    for (const { text } of partsOf(snapshot, 'text')) device.knowledge.runs.add(truth.replyOf(text)?.run);
    checkScreen(snapshot, page, world);
  }

  function send(address, init) {
    closed.signal.throwIfAborted();
    if (address === url) device.knowledge.runs.add(truth.runPosted(JSON.parse(init.body), device.knowledge));
    return fetch(address, init);
  }

  function refreshToken() {
    chronicle.note(name, 'refreshes its token');
    chronicle.count('page: refreshes its token');
    device.token = 'fresh';
  }

  const routes = {
    cancel: `${url}/cancel`,
    lookup: `${url}/lookup`,
    resume: `${url}/resume?threadId={threadId}&runId={runId}`,
  };
  const options = {
    url,
    ...Object.fromEntries(settings.routes.map((route) => [route, routes[route]])),
    headers: () => ({ authorization: `Bearer ${device.token}`, 'x-device': device.name }),
    onUnauthorized: settings.refreshesToken ? refreshToken : undefined,
    limits: { reconnects: settings.reconnects, silenceMs: SILENCE_MS },
    fetch: send,
    // Listeners hear once a frame, which would miss states that last a shorter time.
    onInput: () => queueMicrotask(look),
  };
  const { session, dispose } = await (device.given ? openGiven : openStored)(device, options, closed.signal);
  page.session = session;
  page.close = () => {
    closed.abort();
    return dispose();
  };
  look();
  return page;
}
