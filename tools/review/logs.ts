// The server kit's folder, as the reviewer sees it.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Filter, Label, Summary, Trace, TraceRow } from '../../web/dev/review/types.ts';
import { type ReviewHandle, trustCore } from '../../web/features/trust/bindings.ts';
import { fileStore } from '../../web/server/stores/files.ts';
import { promptOf, RUNS, Traces } from '../../web/server/traces.ts';
import { describeFaults, mergeInto, readLog } from './files.ts';
import { readTrace } from './trace.ts';

export class ReviewLogs {
  readonly #folder: string;
  readonly #feedbackFiles: string[];
  readonly #labelsFile: string;
  #review: ReviewHandle;
  #problems: string[] = [];

  /** `feedbackFiles` are read besides the kit's own feedback log, once they exist. */
  constructor(folder: string, feedbackFiles: string[]) {
    this.#folder = folder;
    this.#feedbackFiles = feedbackFiles;
    this.#labelsFile = join(folder, 'labels.jsonl');
    this.#review = this.#read();
  }

  reload(): void {
    const review = this.#read();
    this.#review.delete();
    this.#review = review;
  }

  summary(): Summary {
    return { ...JSON.parse(this.#review.summary()), problems: this.#problems };
  }

  list(query: { filter?: Filter; offset?: number; limit?: number; traceId?: string }): TraceRow[] {
    return JSON.parse(this.#review.list(JSON.stringify(query)));
  }

  /** A server thread's question is only in its transcript, which is erased with the thread. */
  async withPrompt(row: TraceRow): Promise<TraceRow> {
    if (row.prompt || !row.recorded) return row;
    const [first] = await new Traces(fileStore(this.#folder), Infinity).read(row.traceId);
    return { ...row, recorded: first !== undefined, prompt: promptOf(first?.request ?? {}) || undefined };
  }

  rowOf(traceId: string): TraceRow | undefined {
    return this.list({ traceId })[0];
  }

  traceOf({ traceId, shown }: Pick<TraceRow, 'traceId' | 'shown'>): Promise<Trace> {
    return readTrace(fileStore(this.#folder), traceId, shown);
  }

  label(label: Label): void {
    mergeInto(this.#labelsFile, [label], ({ traceId }) => traceId);
    this.#review.addLabels(JSON.stringify(label));
  }

  #read(): ReviewHandle {
    const logsOf = (kind: string) => {
      const folder = join(this.#folder, kind);
      const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.log')) : [];
      return names.map((name) => join(folder, name));
    };
    const review = new (trustCore().Review)();
    const read = (files: string[], add: 'addRuns' | 'addFeedback' | 'addLabels') =>
      files.filter(existsSync).flatMap((file) => describeFaults(file, JSON.parse(review[add](readLog(file)))));
    this.#problems = [
      ...read(logsOf(RUNS), 'addRuns'),
      ...read([...logsOf('feedback'), ...this.#feedbackFiles], 'addFeedback'),
      ...read([this.#labelsFile], 'addLabels'),
    ];
    return review;
  }
}
