// The moments at which the next thing can happen.
import { setTimeout as sleep } from 'node:timers/promises';
import { partsOf } from '../support/snapshot.mjs';
import { PATIENCE_MS } from '../support/waiting.mjs';

const POLL_MS = 25;

/** The page waits for nothing but its user. */
function isAtRest({ session }) {
  const snapshot = session.getSnapshot();
  const isLookedUp = ({ status, outcomeUnknown }) => status === 'cancelling' && !outcomeUnknown;
  return !snapshot.run.working && snapshot.run.stop !== 'requested' && !partsOf(snapshot, 'tool').some(isLookedUp);
}

/** Ends when the page is at rest, or before that if the chronicle counts `moment`. */
export async function waitFor(page, chronicle, moment = 'rest') {
  const { promise: reached, resolve } = withResolvers();
  chronicle.once(moment, resolve);
  try {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; ) {
      if ((await Promise.race([reached, sleep(POLL_MS)])) || isAtRest(page)) return;
    }
    throw new Error(`${page.name} never comes to rest`);
  } finally {
    chronicle.off(moment, resolve);
  }
}

function withResolvers() {
  let resolve;
  const promise = new Promise((settle) => {
    resolve = () => settle(true);
  });
  return { promise, resolve };
}
