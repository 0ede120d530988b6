// Proactive notifications within a daily budget. The core decides; this brings the user's clock and storage.
import { trustCore } from '../trust/bindings.ts';
import { type Observable, observable } from '../trust/observable.ts';

export interface Notice {
  /** One that comes again is dropped. */
  readonly id: string;
  /** What click-through is counted by. */
  readonly type: string;
  /** What the user mutes. The type by default. */
  readonly category?: string;
  readonly title: string;
  readonly body?: string;
  /** Kept only if it passes the link policy. */
  readonly url?: string;
}

export interface SentNotice extends Notice {
  readonly category: string;
  /** From 0 to 23, in the user's time zone. */
  readonly hour: number;
}

export interface ClickThrough {
  readonly type: string;
  readonly hour: number;
  readonly sent: number;
  readonly clicked: number;
  readonly rate: number;
}

export interface NotificationsSnapshot {
  readonly shown: readonly SentNotice[];
  readonly digest: readonly SentNotice[];
  readonly muted: readonly string[];
  /** Of those that were shown. The digest interrupts nobody, and is not counted. */
  readonly clickThrough: readonly ClickThrough[];
}

export interface NotificationsOptions {
  /** How many may show in a day: 3 by default. */
  budget?: number;
  /** An IANA name. The browser's by default. */
  timeZone?: string;
  /** `localStorage` by default, so that tabs share one budget. False keeps the state in memory. */
  storage?: Pick<Storage, 'getItem' | 'setItem'> | false;
  /** Give each user of a shared browser their own. */
  storageKey?: string;
  now?(): number;
}

export interface Notifications extends Observable<NotificationsSnapshot> {
  offer(notice: Notice): 'shown' | 'digest' | 'muted' | 'duplicate';
  click(id: string): void;
  dismiss(id: string): void;
  mute(category: string): void;
  unmute(category: string): void;
  clearDigest(): void;
}

export function createNotifications(options: NotificationsOptions = {}): Notifications {
  const { budget, timeZone, storageKey = 'runglass-notifications', now = Date.now } = options;
  if (budget !== undefined && !(Number.isInteger(budget) && budget >= 0)) {
    throw new TypeError('Runglass: `budget` must be a whole number from 0.');
  }
  const two = '2-digit';
  const clock = new Intl.DateTimeFormat('en', {
    timeZone,
    year: 'numeric',
    month: two,
    day: two,
    hour: two,
    hourCycle: 'h23',
  });
  const [store, publish] = observable<NotificationsSnapshot>({ shown: [], digest: [], muted: [], clickThrough: [] });
  let state = '{}';
  let keepsState = options.storage !== false;

  /** Once storage has been denied or found full, it is behind, and the state lives in memory alone. */
  function stored<Result>(use: (storage: Pick<Storage, 'getItem' | 'setItem'>) => Result): Result | undefined {
    try {
      return keepsState ? use(options.storage || window.localStorage) : undefined;
    } catch {
      keepsState = false;
      return undefined;
    }
  }

  function dispatch(action: object) {
    const { year, month, day, hour } = Object.fromEntries(
      clock.formatToParts(now()).map(({ type, value }) => [type, value]),
    );
    const timed = { ...action, budget, day: `${year}-${month}-${day}`, hour: Number(hour) };
    // Read each time, as another tab may have spent the budget.
    const before = stored((storage) => storage.getItem(storageKey)) ?? state;
    state = trustCore().reduceNotifications(before, JSON.stringify(timed));
    stored((storage) => storage.setItem(storageKey, state));
    const { shown, digest, muted, tallies, delivery } = JSON.parse(state);
    publish({ shown, digest, muted, clickThrough: tallies });
    return delivery;
  }

  dispatch({});
  return {
    ...store,
    offer(notification) {
      const delivery = dispatch({ type: 'offer', notification });
      if (delivery === 'invalid')
        throw new TypeError('Runglass: a notification needs `id`, `type` and `title`, as text.');
      return delivery;
    },
    click: (id) => void dispatch({ type: 'click', id }),
    dismiss: (id) => void dispatch({ type: 'dismiss', id }),
    mute: (category) => void dispatch({ type: 'mute', category }),
    unmute: (category) => void dispatch({ type: 'unmute', category }),
    clearDigest: () => void dispatch({ type: 'clearDigest' }),
  };
}
