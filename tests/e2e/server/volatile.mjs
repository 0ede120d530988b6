// Ledgers that a crash takes back to an earlier state, as it does to Redis on its default persistence. They outlive
// each server, and report their losses as the `Store` type asks.
import { EventEmitter } from 'node:events';

export class VolatileLogs {
  /** Every append to any log, oldest first. */
  #appends = [];
  #epoch = 0;
  #news = new EventEmitter().setMaxListeners(0);

  /** Loses this many of the latest appends. */
  rollBack(count) {
    this.#appends.splice(-count);
    this.#epoch++;
  }

  append = async (id, records) => {
    this.#appends.push({ id, records, epoch: this.#epoch });
    this.#news.emit(id);
  };

  read = async (id, cursor) => {
    const all = this.#appends
      .filter((append) => append.id === id)
      .flatMap(({ records, epoch }) => records.map((record) => ({ record, epoch })));
    const page = all.slice(cursor);
    const after = page.flatMap(({ epoch }, index) =>
      epoch === (page[index + 1]?.epoch ?? this.#epoch) ? [] : [index],
    );
    const losses = { epoch: String(this.#epoch), after, recent: this.#epoch > 0 };
    return { records: page.map(({ record }) => record), cursor: all.length, losses };
  };

  watch = async (id, listener) => {
    this.#news.on(id, listener);
    return () => this.#news.off(id, listener);
  };
}
