// Controls how the scripted backend plays: how fast events go, after which one it pauses (a hold), and after which one
// the connection is cut (a drop).
import type { Json } from '../../server/http.ts';
import { sleep } from '../../server/waiting.ts';
import { DROP } from './agent.ts';
import type { Connection } from './connection.ts';

export const DEFAULT_PACE_MS = 30;

export class Playback {
  pace = DEFAULT_PACE_MS;
  /** How many events have been sent, counting all runs. */
  sent = 0;
  #holdAt = Infinity;
  #dropAt = Infinity;
  #changed = new AbortController();
  #onHeld: (() => void)[] = [];
  readonly #connections = new Map<Connection, string>();

  get held(): boolean {
    return this.sent >= this.#holdAt;
  }

  hold(after: number): Promise<void> {
    this.#holdAt = this.sent + after;
    const reached = new Promise<void>((resolve) => this.#onHeld.push(resolve));
    this.#changed.abort();
    this.#changed = new AbortController();
    if (after === 0 || after === Infinity) this.#reportHeld();
    return reached;
  }

  drop(after: number): void {
    if (after === 0) this.#cut();
    else this.#dropAt = this.sent + after;
  }

  track(connection: Connection, threadId: string): void {
    this.#connections.set(connection, threadId);
    void connection.closed.then(() => this.#connections.delete(connection));
  }

  /** Waits `ms`, scaled by the pace, and then until any hold is released. A cancel ends the wait. */
  async wait(ms: number, signal: AbortSignal): Promise<void> {
    if (this.pace > 0) await sleep((ms * this.pace) / DEFAULT_PACE_MS, signal);
    await this.#released(signal);
  }

  async *paced(outputs: AsyncIterable<Json | typeof DROP>, threadId: string, signal: AbortSignal) {
    for await (const output of outputs) {
      if (output === DROP) {
        await this.#dropOnceSent(threadId);
        continue;
      }
      do await this.wait(DEFAULT_PACE_MS, signal);
      while (this.held && !signal.aborted);
      if (signal.aborted) return;
      const number = ++this.sent;
      if (number === this.#holdAt) void this.#reportHeldOnceStill();
      yield output;
      if (number === this.#dropAt) await this.#dropOnceSent(threadId);
    }
  }

  async #released(signal: AbortSignal): Promise<void> {
    while (this.held && !signal.aborted) {
      const changed = this.#changed.signal;
      await new Promise((resolve) => {
        changed.addEventListener('abort', resolve);
        signal.addEventListener('abort', resolve, { signal: changed });
      });
    }
  }

  /**
   * Reports a hold two tasks later: one lets the last event reach its connection, and one lets the kit start its tool.
   */
  async #reportHeldOnceStill(): Promise<void> {
    await sleep(0);
    await sleep(0);
    if (this.held) this.#reportHeld();
  }

  #reportHeld(): void {
    for (const resolve of this.#onHeld.splice(0)) resolve();
  }

  /**
   * Cuts the connection once the last event has left. The agent waits for that, so the cut always falls at the same
   * place.
   */
  async #dropOnceSent(threadId: string): Promise<void> {
    await sleep(this.pace);
    this.#cut(threadId);
    await sleep(0);
  }

  #cut(threadId?: string): void {
    for (const [connection, thread] of this.#connections) if ((threadId ?? thread) === thread) connection.cut();
  }
}
