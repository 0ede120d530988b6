import type { Run } from '../../session/snapshot.ts';
import type { Session, UserAction } from '../../session/types.ts';
import { spelledText } from '../../views/dom/base/spelled.ts';
import { threadStrings } from '../../views/dom/thread/strings.ts';

export type Confirmation = NonNullable<Run['confirmation']>;

/** Asks the user whether to retry, regenerate or edit past work that may have had an effect. */
export type Confirm = (confirmation: Confirmation) => boolean | Promise<boolean>;

const askInDialog: Confirm = ({ tools, unsettled }) => {
  const names = tools.map(({ name }) => spelledText(name)).join(', ');
  const reasons = [
    unsettled && threadStrings.unsettledNote,
    names && `This may repeat what was already done: ${names}.`,
  ];
  return globalThis.confirm?.([...reasons.filter(Boolean), 'Go on?'].join(' '));
};

const asking = new WeakSet<Session>();

/**
 * Dispatches the action, and asks the user if the core wants a confirmation. The core may want one at once, or only
 * after it has tried to reach the backend.
 */
export async function redo(session: Session, action: UserAction, confirm = askInDialog): Promise<void> {
  const pending = () => session.getSnapshot().run.confirmation;
  let done = session.dispatch(action);
  for (let answered: Confirmation | undefined; ; ) {
    if (!pending()) await done;
    const confirmation = pending();
    if (!confirmation || confirmation === answered || asking.has(session)) return;
    asking.add(session);
    const agrees = await (async () => confirm(confirmation))().finally(() => asking.delete(session));
    // Another confirmation may have replaced this one while the user was thinking. The answer does not apply to it.
    if (!pending()) return;
    if (JSON.stringify(pending()) !== JSON.stringify(confirmation)) continue;
    if (!agrees) return session.dismiss();
    answered = pending();
    done = session.confirm();
  }
}
