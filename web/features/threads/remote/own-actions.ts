// This device's actions on one thread, from the user's call until the thread shows what came of each.
import { writeAction } from '../../../session/action-text.ts';
import { messageOf } from '../../../session/errors.ts';
import { nextFrame } from '../../../session/frame.ts';
import type { SessionOptions } from '../../../session/options.ts';
import type { Snapshot } from '../../../session/snapshot.ts';
import type { UserAction } from '../../../session/types.ts';
import type { DeviceAction, Receipt } from './contract.ts';
import { setupFor } from './device-setup.ts';
import type { Link, Trouble } from './link.ts';
import { createPostbox, type Letter } from './postbox.ts';
import { stopPointOf } from './stop-point.ts';
import { hasContent, isTyped, shelfOf } from './unsent.ts';

const FRAME_PATIENCE_MS = 50;
const CLOSED = 'The session is closed.';
/** After these, their user wants to see the run that they began, on whichever branch. */
const BRANCHING: DeviceAction['type'][] = ['regenerate', 'edit', 'retry', 'confirm'];
/** A refusal of these is of no concern to the user. */
const UNREMARKED: DeviceAction['type'][] = ['resume', 'claim', 'result', 'giveFeedback'];

export interface Server {
  url: string;
  link: Link;
  device: string;
  beatMs: number;
  troubled(id: string, trouble?: Trouble): void;
  /** The follow stream is needed, even in a hidden tab. */
  wanted(): void;
}

/** The thread as the server has told it so far. */
export interface Followed {
  revision(): number;
  snapshot(): Snapshot;
  /** The same with this device's own changes. */
  shown(): Snapshot;
  /** Whether the run has ended or waits for the user. */
  isSettled(): boolean;
  changed(): void;
  /** The user has asked for an answer. */
  asked(): void;
  /** `isMoot` if the user need not hear of it. */
  refused(message: string, isMoot: boolean): void;
  showRun(): void;
}

export type OwnActions = ReturnType<typeof ownActions>;

export function ownActions(id: string, server: Server, options: SessionOptions, thread: Followed) {
  const { link, device } = server;
  const shelf = shelfOf(server.url, id);
  /** Those whose outcome does not show yet, and refused messages. Each has whoever waits for it. */
  const letters = new Map<Letter, ((receipt: Receipt) => void) | undefined>();
  /** Each resolves an action's promise, once the run has ended or waits for the user. */
  const unsettled: (() => void)[] = [];
  /** Each resolves the promise of an action that the server has yet to answer. */
  const impatient = new Set<() => void>();
  /** Left by an earlier page. They are posted once the server has said who is signed in. */
  let shelved: Letter[] = shelf.read();
  let stalledBy: Trouble['code'] | undefined;
  let isClosed = false;

  function lettersChanged(): void {
    shelf.write([...shelved, ...letters.keys()]);
    thread.changed();
  }

  function settle(): void {
    const settled = unsettled.splice(0);
    // The listeners come first, unless no frame comes, as in a hidden tab.
    const resolve = () => {
      clearTimeout(timer);
      for (const each of settled) each();
    };
    const timer = setTimeout(resolve, FRAME_PATIENCE_MS);
    nextFrame(resolve);
  }

  /** Lets go of each action whose outcome now shows. */
  function review(): void {
    for (const [letter, finish] of letters) {
      const { action, receipt } = letter;
      if (!receipt || receipt.revision > thread.revision() || !finish) continue;
      const { refused } = receipt;
      const isKept = refused !== undefined && isTyped(letter) && hasContent(letter);
      if (isKept) letters.set(letter, undefined);
      else letters.delete(letter);
      // A Stop that came after the end has nothing left to do.
      const isMoot = action.type === 'stop' && receipt.revision > 0;
      if (refused !== undefined && !UNREMARKED.includes(action.type)) thread.refused(refused, isMoot);
      if (refused === undefined && BRANCHING.includes(action.type)) thread.showRun();
      lettersChanged();
      finish(receipt);
    }
    if (unsettled.length > 0 && thread.isSettled()) settle();
  }

  const postbox = createPostbox(link, {
    post: ({ id: actionId, action, seen }) =>
      setupFor(action, options).then(
        (setup) => link.ask({ op: 'act', threadId: id, actionId, action, seen, device, setup }),
        // The fault is the page's own, so another try would meet it again.
        (error) => ({ revision: 0, refused: `The page's \`body\` failed: ${messageOf(error)}` }),
      ),
    answered: review,
    troubled(trouble) {
      if (isClosed || (!trouble && !stalledBy)) return;
      stalledBy = trouble?.code;
      server.troubled(id, trouble);
      thread.changed();
    },
    outOfPatience() {
      for (const resolve of impatient) resolve();
    },
  });

  /** Resolves once the thread shows what came of it. */
  function post(action: DeviceAction, seen?: number, actionId?: string): Promise<Receipt> {
    return new Promise((finish) => {
      if (isClosed) return finish({ revision: thread.revision(), refused: CLOSED });
      letters.set(postbox.add(action, seen, actionId), finish);
      lettersChanged();
      server.wanted();
    });
  }

  function act(action: DeviceAction, seen?: number): Promise<void> {
    return new Promise((resolve) => {
      impatient.add(resolve);
      void post(action, seen).then(({ refused }) => {
        impatient.delete(resolve);
        if (refused !== undefined || isClosed) return resolve();
        unsettled.push(resolve);
        review();
      });
    });
  }

  /** Sends or removes a message that is in this device's queue alone. */
  async function takeFromQueue(own: Letter, toSend: boolean): Promise<void> {
    if (toSend && own.receipt?.refused === undefined) return link.hurry();
    postbox.remove(own);
    letters.get(own)?.({ revision: thread.revision(), refused: 'It was removed.' });
    letters.delete(own);
    lettersChanged();
    if (toSend) return act(own.action, own.seen);
  }

  async function take(given: UserAction): Promise<void> {
    const action = JSON.parse(writeAction(given)[1]) as DeviceAction;
    if (action.type === 'send' || action.type === 'edit') action.text = String(action.text ?? '');
    const queuedId = action.type === 'sendQueued' || action.type === 'removeQueued' ? action.id : undefined;
    const own = [...letters.keys()].find((letter) => letter.id === queuedId);
    if (own) return takeFromQueue(own, action.type === 'sendQueued');
    const { connection, messages } = thread.shown();
    // A device that is cut off does not know what the others have read since.
    if (action.type === 'stop' && connection.status !== 'reconnecting') action.shown = stopPointOf(messages.at(-1));
    // A second press, before the first has had time to show. With another action between them, it means something new.
    const pending = [...letters.keys()].filter(({ receipt }) => !receipt?.refused);
    if (action.type !== 'send' && JSON.stringify(pending.at(-1)?.action) === JSON.stringify(action)) return;
    // A message that follows an edit belongs on the edit's branch, which this device has yet to be shown.
    const isMoving = action.type === 'send' && pending.some((letter) => BRANCHING.includes(letter.action.type));
    if (action.type === 'send' || BRANCHING.includes(action.type)) thread.asked();
    return act(action, isMoving ? undefined : thread.snapshot().messages.at(-1)?.key);
  }

  return {
    take,
    post,
    review,
    answer: postbox.answer,
    flush: postbox.flush,
    letters: () => [...letters.keys()],
    stalledBy: () => stalledBy,
    /** Whether one has yet to show. */
    isWaiting: () => [...letters.values()].some(Boolean),
    isAtRest: () => letters.size === 0 && unsettled.length === 0,
    /** Goes on with what an earlier page of the same user left. */
    unshelve(): void {
      const left = shelved.filter(({ account = link.account }) => account === link.account);
      shelved = shelved.filter((letter) => !left.includes(letter));
      for (const letter of left) {
        if (letter.receipt?.refused === undefined) void post(letter.action, letter.seen, letter.id);
        else letters.set(letter, undefined);
        thread.changed();
      }
    },
    close(forGood?: boolean): void {
      isClosed = true;
      if (forGood) shelf.write([]);
      postbox.close();
      server.troubled(id);
      for (const finish of letters.values()) finish?.({ revision: thread.revision(), refused: CLOSED });
      for (const resolve of unsettled.splice(0)) resolve();
    },
  };
}
