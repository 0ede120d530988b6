// One seed's story in order of time: what happened, how often, and which rules were broken.
import { EventEmitter } from 'node:events';

/** In milliseconds, and the same in every process of the machine. */
export const now = () => Number(process.hrtime.bigint()) / 1e6;

export class Chronicle extends EventEmitter {
  counts = new Map();
  /** From the sentence that describes a breach to the name of its rule. */
  breaches = new Map();
  #lines = [];
  #began = now();

  note(who, what) {
    this.#lines.push(`${(now() - this.#began).toFixed(0).padStart(6)} ms  ${who.padEnd(7)} ${what}`);
  }

  /** Also emits `kind`, so that the next move can be timed by it. */
  count(kind) {
    this.counts.set(kind, (this.counts.get(kind) ?? 0) + 1);
    this.emit(kind);
  }

  breach(rule, sentence) {
    if (this.breaches.has(sentence)) return;
    this.breaches.set(sentence, rule);
    this.note('BROKEN', `${rule}: ${sentence}`);
  }

  toString() {
    return this.#lines.join('\n');
  }
}
