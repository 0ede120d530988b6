// Calls the app's hooks. One that throws or rejects harms no run, and cannot end the process.
import { ToolCancelled } from '../session/errors.ts';
import { HttpError } from './http.ts';
import type { AgentServerOptions, RunEnd } from './options.ts';

const GENERIC_ERROR = 'An error occurred on the server.';

export class Hooks {
  readonly #options: AgentServerOptions;

  constructor(options: AgentServerOptions) {
    this.#options = options;
  }

  /** An error's own message may hold secrets, so the page gets it only from `onError` or an `HttpError`. */
  readonly describe = (error: unknown): string => {
    if (error instanceof HttpError || error instanceof ToolCancelled) return error.message;
    const { onError = console.error } = this.#options;
    const logBoth = (fault: unknown) => console.error('Runglass: `onError` failed.', fault, 'It was given:', error);
    try {
      const text = onError(error);
      if (typeof text === 'string') return text;
      Promise.resolve(text).catch(logBoth);
    } catch (fault) {
      logBoth(fault);
    }
    return GENERIC_ERROR;
  };

  runEnded(end: RunEnd): Promise<void> {
    return this.#call(() => this.#options.onRunEnd?.(end));
  }

  waitUntil(work: Promise<unknown>): void {
    void this.#call(() => this.#options.waitUntil?.(work));
  }

  async #call(hook: () => unknown): Promise<void> {
    try {
      await hook();
    } catch (error) {
      this.describe(error);
    }
  }
}
