// The actions of one thread that the server has yet to answer. They go in order, each until it has an answer.
import { messageOf } from '../../../session/errors.ts';
import { randomId } from '../../../session/reducer.ts';
import type { DeviceAction, Receipt } from './contract.ts';
import { type Link, type Trouble, troubleIn } from './link.ts';

/** These would surprise their user if they took effect much later, and hold nothing that was typed. */
const URGENT: DeviceAction['type'][] = ['stop', 'retry', 'regenerate', 'confirm', 'dismiss', 'resume', 'claim'];
const URGENT_FOR_MS = 30_000;
/** After this many tries, whoever waits for an action is let go. The action is still posted. */
const PATIENT_TRIES = 4;
/** A post with no answer after this long, and the time for its bytes on a slow link, is made again. */
const ANSWER_MS = 30_000;
const SLOW_BYTES_PER_MS = 20;

export interface Letter {
  readonly id: string;
  readonly action: DeviceAction;
  readonly seen?: number;
  /** Whose it is, for one that outlives its page. */
  readonly account?: string;
  receipt?: Receipt;
}

export interface Sender {
  post(letter: Letter): Promise<Receipt>;
  /** It has a receipt now. */
  answered(letter: Letter): void;
  /** Called with no trouble once a letter has got through. */
  troubled(trouble?: Trouble): void;
  outOfPatience(): void;
}

export interface Postbox {
  add(action: DeviceAction, seen?: number, id?: string): Letter;
  /** Takes a receipt, from the answer to a post or from the thread's own entries. */
  answer(id: string, receipt: Receipt): void;
  remove(letter: Letter): void;
  /** Resolves once all has been posted, or has failed to be. */
  flush(): Promise<void>;
  close(): void;
}

export function createPostbox(link: Link, sender: Sender): Postbox {
  const waiting = new Map<string, { letter: Letter; since: number }>();
  const flushing: (() => void)[] = [];
  let isPosting = false;
  /** The post under way, and the way to stop waiting for it. */
  let posting: { id: string; leave(): void } | undefined;

  function drop(id: string): void {
    waiting.delete(id);
    if (posting?.id === id) posting.leave();
  }

  function answer(id: string, receipt: Receipt): void {
    const { letter } = waiting.get(id) ?? {};
    if (!letter) return;
    drop(id);
    letter.receipt = receipt;
    sender.answered(letter);
  }

  function flushed(): void {
    for (const resolve of flushing.splice(0)) resolve();
  }

  /** A connection that hangs must not hold up the actions behind it. Gives nothing if the letter is dropped first. */
  function post(letter: Letter): Promise<Receipt | undefined> {
    let timer: ReturnType<typeof setTimeout>;
    return new Promise<Receipt | undefined>((resolve, reject) => {
      const patience = ANSWER_MS + JSON.stringify(letter).length / SLOW_BYTES_PER_MS;
      timer = setTimeout(reject, patience, new Error('The server is silent.'));
      posting = { id: letter.id, leave: () => resolve(undefined) };
      sender.post(letter).then(resolve, reject);
    }).finally(() => clearTimeout(timer));
  }

  async function deliver(letter: Letter, since: number): Promise<void> {
    const refuse = (refused: string) => answer(letter.id, { revision: 0, refused });
    for (let failures = 0; waiting.has(letter.id); failures++) {
      if (URGENT.includes(letter.action.type) && Date.now() - since > URGENT_FOR_MS) {
        return refuse('The server could not be reached in time.');
      }
      try {
        const receipt = await post(letter);
        if (receipt) answer(letter.id, receipt);
      } catch (error) {
        const trouble = troubleIn(error);
        if (!trouble) return refuse(messageOf(error));
        if (!waiting.has(letter.id)) return;
        const isSignedOut = trouble.code === 'signed_out';
        if (failures > 0 || isSignedOut) sender.troubled(trouble);
        if (failures + 1 >= PATIENT_TRIES || isSignedOut) sender.outOfPatience();
        flushed();
        await link.pause(failures);
      }
    }
  }

  async function postAll(): Promise<void> {
    if (isPosting) return;
    isPosting = true;
    for (const { letter, since } of waiting.values()) {
      await deliver(letter, since);
      sender.troubled();
    }
    isPosting = false;
    flushed();
  }

  return {
    add(action, seen, id = randomId()) {
      const letter = { id, action, seen, account: link.account };
      waiting.set(id, { letter, since: Date.now() });
      if (isPosting) link.hurry();
      void postAll();
      return letter;
    },
    answer,
    remove: ({ id }) => drop(id),
    flush: async () => void (isPosting && (await new Promise<void>((resolve) => flushing.push(resolve)))),
    close() {
      for (const id of waiting.keys()) drop(id);
    },
  };
}
