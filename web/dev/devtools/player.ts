// Plays a scripted backend up to a chosen event, and there pauses, presses Stop or drops the connection.
import type { Action, Session } from '../../session/types.ts';
import type { ScriptedBackend } from '../testing/types.ts';
import type { Log } from './log.ts';

export type Move = 'pause' | 'stop' | 'drop';

export class Player {
  paused = false;
  #goal?: { event: number; move: Move };
  /** A stop has yet to reach the backend, which stays held so that no tool slips through. */
  #stopping = false;
  /** The pending `backend.hold()`. It is reached once the backend has sent `until` events. */
  #hold?: { until: number; reached: boolean };
  #waiting: (() => void)[] = [];

  constructor(
    readonly backend: ScriptedBackend,
    private readonly session: Session,
    private readonly log: Log,
    private readonly events: () => number,
    private readonly onChange: () => void,
  ) {}

  pause(): void {
    this.#goal = this.#hold = undefined;
    this.paused = true;
    void this.backend.hold();
    this.check();
  }

  /** Plays on, to the end or to the goal. */
  run(goal?: { event: number; move: Move }): Promise<void> {
    this.#goal = goal;
    this.#hold = undefined;
    this.paused = false;
    if (!goal) this.backend.release();
    const atRest = new Promise<void>((resolve) => this.#waiting.push(resolve));
    this.check();
    return atRest;
  }

  /** Call after each input to the session. */
  check(): void {
    const { run } = this.session.getSnapshot();
    if (this.#goal) this.#pursue(this.#goal, run.working);
    else if (this.#stopping && run.stop !== 'requested') {
      this.#stopping = false;
      if (!this.paused) this.backend.release();
    }
    const atRest = !run.working && !this.#stopping && !this.#isReading();
    if (this.paused || atRest) for (const resolve of this.#waiting.splice(0)) resolve();
    this.onChange();
  }

  dispose(): void {
    this.#goal = undefined;
    this.backend.pace = 0;
    this.backend.release();
    for (const resolve of this.#waiting.splice(0)) resolve();
  }

  /** A response may go on for a moment after its run has ended. */
  #isReading(): boolean {
    const last = this.log.entries.findLast((entry) => 'bytes' in entry || (entry.action as Action).type === 'end');
    return last !== undefined && 'bytes' in last;
  }

  #pursue({ event, move }: { event: number; move: Move }, working: boolean): void {
    const left = event - this.events();
    // The session also counts the `[DONE]` of each response, which the backend does not.
    const until = this.backend.sent + left;
    if (left > 0 && (!this.#hold || (!working && this.#hold.until !== until))) {
      const hold = { until, reached: false };
      this.#hold = hold;
      void this.backend.hold(left).then(() => {
        hold.reached = true;
        if (this.#hold === hold) this.check();
      });
    }
    if (left > 0 || (working && this.#hold?.reached === false)) return;

    this.#goal = this.#hold = undefined;
    if (move === 'pause') {
      this.pause();
    } else if (move === 'stop' && this.session.getSnapshot().run.allowed.includes('stop')) {
      this.#stopping = true;
      this.session.stop();
    } else {
      if (move === 'drop') this.backend.drop();
      this.backend.release();
    }
  }
}
