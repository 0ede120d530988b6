// A device's requests to the server that leads its threads.
import { createBackend, isSignInPage } from '../../../session/backend.ts';
import { messageOf, Unreachable } from '../../../session/errors.ts';
import type { Problem, ThreadSessionOptions } from '../types.ts';

const FIRST_PAUSE_MS = 200;
const PAUSE_MS_MAX = 4000;

/** A fault that may pass, so that the request is worth making again. */
export type Trouble = Pick<Problem, 'message'> & { code: 'offline' | 'signed_out' };

class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message = `The server answered with status ${status}.`) {
    super(message);
    this.status = status;
  }
}

/** Nothing for a request that the server has refused for good. */
export function troubleIn(error: unknown): Trouble | undefined {
  const status = error instanceof Refusal ? error.status : 503;
  if (status === 401 || status === 403) return { code: 'signed_out', message: messageOf(error) };
  if (status >= 500 || status === 408 || status === 429) return { code: 'offline', message: messageOf(error) };
}

export interface Link {
  readonly url: string;
  /** Stands for the user whom the server first named. It refuses any later request that another user would make. */
  account?: string;
  /** Both reject unless the server agrees. */
  open(body: object, signal: AbortSignal): Promise<Response>;
  ask<Answer>(body: object, signal?: AbortSignal): Promise<Answer>;
  /** Waits longer after more failures, but ends at `hurry`. */
  pause(failures: number): Promise<void>;
  hurry(): void;
}

export function createLink(server: string, options: ThreadSessionOptions, closed: AbortSignal): Link {
  const url = `${server}${server.includes('?') ? '&' : '?'}action=threads`;
  const backend = createBackend(options);
  const paused = new Set<() => void>();

  const link: Link = {
    url,
    async open(body, signal) {
      const response = await backend
        .send(url, JSON.stringify({ ...body, account: link.account }), signal)
        .catch((cause) => {
          throw signal.aborted ? cause : new Unreachable(messageOf(cause), { cause });
        });
      if (response.ok && !isSignInPage(response)) return response;
      const refusal = await response.json().catch(() => undefined);
      throw response.ok ? new Refusal(401, 'Sign in first.') : new Refusal(response.status, refusal?.error?.message);
    },
    ask: async (body, signal = closed) => (await link.open(body, signal)).json(),
    pause: (failures) =>
      new Promise((resolve) => {
        if (closed.aborted) return resolve();
        // Devices that lost one server together should not all come back together.
        const timer = setTimeout(
          end,
          Math.min(FIRST_PAUSE_MS * 2 ** failures, PAUSE_MS_MAX) * (0.5 + Math.random() / 2),
        );
        paused.add(end);
        function end() {
          clearTimeout(timer);
          paused.delete(end);
          resolve();
        }
      }),
    hurry() {
      for (const end of paused) end();
    },
  };
  closed.addEventListener('abort', link.hurry);
  globalThis.addEventListener?.('online', link.hurry, { signal: closed });
  return link;
}
