// The page tools and undos that a leader's core asks for. Each is offered to the devices, and granted to one, once.
import type { CallResult, DeviceCall } from '../../features/threads/remote/contract.ts';
import { ToolCancelled } from '../../session/errors.ts';
import type { ToolContext } from '../../session/options.ts';
import type { Effect } from '../../session/types.ts';
import { randomId } from '../http.ts';

type CallEffect = Extract<Effect, { type: 'runTool' | 'undoTool' }>;

interface Offer {
  effect: CallEffect;
  signal: AbortSignal;
  call: DeviceCall;
  /** Lets the core start the call, and says whether it did. Absent once a device has claimed it. */
  grant?(): Promise<boolean>;
  started?(): void;
  finish?(result: Pick<CallResult, 'value' | 'error' | 'cancelled' | 'viewData'>): void;
}

/** Names the lease that a device renews while it is at work on a call. */
export const beatOf = (owner: string, ticket: string) => JSON.stringify([owner, ticket]);

export class DeviceCalls {
  readonly #offers = new Map<string, Offer>();
  readonly #changed: () => void;
  readonly #patienceMs: number;

  constructor(patienceMs: number, changed: () => void) {
    this.#patienceMs = patienceMs;
    this.#changed = changed;
  }

  list(): DeviceCall[] {
    return [...this.#offers.values()].map(({ call }) => call);
  }

  /** Resolves once a device has claimed the call. Until then the core holds it back, and knows that it has not run. */
  offer(effect: CallEffect, signal: AbortSignal, device?: string): Promise<void> {
    signal.throwIfAborted();
    const { id, once, ...asked } = effect;
    const offer: Offer = { effect, signal, call: { ...asked, ticket: randomId(), device } };
    this.#offers.set(offer.call.ticket, offer);
    this.#changed();
    return new Promise((resolve, reject) => {
      const withdraw = (reason: unknown) => {
        clearTimeout(timer);
        this.#remove(offer);
        reject(reason);
      };
      const timer = setTimeout(
        withdraw,
        this.#patienceMs,
        new Error('The tool never ran, as no page was open to run it.'),
      );
      signal.addEventListener('abort', () => {
        if (!offer.call.taken) return withdraw(signal.reason);
        offer.call.aborted = true;
        this.#changed();
      });
      offer.grant = () =>
        new Promise((answer) => {
          clearTimeout(timer);
          offer.grant = undefined;
          offer.started = () => answer(true);
          signal.addEventListener('abort', () => answer(false));
          resolve();
        });
    });
  }

  /** Gives the reason for a refusal, or an empty text. */
  async claim(ticket: string): Promise<string> {
    return (await this.#offers.get(ticket)?.grant?.()) ? '' : 'The call has been taken or withdrawn.';
  }

  /** Stands in for the tool itself, and gives what the device reports. */
  readonly carryOut = ({ signal, keepForView }: ToolContext): Promise<unknown> => {
    const offer = [...this.#offers.values()].find((each) => each.signal === signal);
    signal.throwIfAborted();
    if (!offer) throw new ToolCancelled();
    offer.call.taken = true;
    offer.started?.();
    return new Promise((resolve, reject) => {
      offer.finish = ({ value, error, cancelled, viewData }) => {
        keepForView?.(viewData);
        this.#remove(offer);
        if (error === undefined) resolve(value);
        else reject(new (cancelled ? ToolCancelled : Error)(String(error)));
      };
    });
  };

  /** Gives the reason for a refusal, or an empty text. */
  report(result: CallResult): string {
    const finish = this.#offers.get(result.ticket)?.finish;
    finish?.(result);
    return finish ? '' : 'Nothing waits for that result.';
  }

  /** Ends each call whose device is gone. `giveUp` tells the core first, so that the reply matches nothing. */
  async dropVanished(isAtWork: (ticket: string) => Promise<boolean>, giveUp: (effect: number) => void): Promise<void> {
    for (const [ticket, { finish, effect }] of [...this.#offers]) {
      if (!finish || (await isAtWork(ticket)) || !this.#offers.has(ticket)) continue;
      giveUp(effect.id);
      finish({});
    }
  }

  #remove({ call }: Offer): void {
    this.#offers.delete(call.ticket);
    this.#changed();
  }
}
