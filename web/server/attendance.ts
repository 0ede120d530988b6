// What a run does when its reader goes away. A page that has no cancel route can stop a run in no other way.
import type { Dialect } from './dialects/dialect.ts';
import type { Json } from './http.ts';
import type { Ledger, RunRecord } from './ledger.ts';

/** How long a held run waits for its page to come back. */
const GRACE_MS = 3000;

type DisconnectRule = 'cancel' | 'hold' | 'continue';

/** The end of a run's id says which routes its page has: `.tied` for none, and `.held` for resume without cancel. */
export function disconnectRuleOf(body: Json, dialect: Dialect): DisconnectRule {
  if (!body.runId || body.runId.endsWith('.tied')) return 'cancel';
  return body.runId.endsWith('.held') || dialect.stopsByHangingUp?.(body) ? 'hold' : 'continue';
}

/**
 * Tracks whether any page is reading a run. When a page that can resume but not cancel hangs up, that may be a Stop or
 * a lost connection, so the run starts no tool until the page is back. Only the latest reader counts, since a server
 * may never notice that an earlier connection has died.
 */
export class Attendance {
  readonly #ledger: Ledger;
  readonly #run: RunRecord;
  readonly #lease: string;
  readonly #abandon: () => void;
  readonly #waiting: (() => void)[] = [];
  #firstReaderLeft = false;
  #ended = false;
  #grace: ReturnType<typeof setTimeout> | undefined;

  constructor(ledger: Ledger, run: RunRecord, lease: string, abandon: () => void) {
    this.#ledger = ledger;
    this.#run = run;
    this.#lease = lease;
    this.#abandon = abandon;
  }

  /** The reader that posted the run has gone. Those that rejoin, on any server, come and go in the ledger. */
  readonly leave = (): void => {
    this.#firstReaderLeft = true;
    this.review();
  };

  /**
   * Lets waiting tools start if there is a reader. If not, gives up the run: after a while, or once a newer run began.
   */
  review(): void {
    if (this.#ended || this.#isAttended()) this.#release();
    else if (this.#ledger.latest !== this.#run) this.#giveUp();
    else this.#grace ??= setTimeout(() => this.#giveUp(), GRACE_MS);
  }

  /** Resolves once the run has a reader, or has been given up. */
  async whenAttended(): Promise<void> {
    await this.#ledger.refresh();
    await new Promise<void>((resolve) => {
      this.#waiting.push(resolve);
      this.review();
    });
  }

  end(): void {
    this.#ended = true;
    this.#release();
  }

  #isAttended(): boolean {
    const latest = this.#ledger.readers.get(this.#lease);
    return latest ? !latest.left : !this.#firstReaderLeft;
  }

  #giveUp(): void {
    this.#abandon();
    this.end();
  }

  #release(): void {
    clearTimeout(this.#grace);
    this.#grace = undefined;
    for (const resolve of this.#waiting.splice(0)) resolve();
  }
}
