import type { Run } from '../session/snapshot.ts';
import type { Session, UserAction } from '../session/types.ts';

export type Confirmation = NonNullable<Run['confirmation']>;

/** Asks the user whether to regenerate or edit past calls that may have had an effect. */
export type Confirm = (confirmation: Confirmation) => boolean | Promise<boolean>;

const askInDialog: Confirm = ({ tools }) =>
  globalThis.confirm?.(`This may repeat what was already done: ${tools.map(({ name }) => name).join(', ')}. Go on?`);

/** Regenerates or edits, and asks first where the core wants that. */
export async function redo(session: Session, action: UserAction, confirm = askInDialog): Promise<void> {
  const done = session.dispatch(action);
  const { confirmation } = session.getSnapshot().run;
  if (!confirmation) return done;
  return (await confirm(confirmation)) ? session.confirm() : session.dismiss();
}
