import type { SnapshotSource, UserAction } from '../../../session/types.ts';

/** By conversation: what its composer adds to each turn, such as the chosen model. */
export const turnFields = new WeakMap<SnapshotSource, () => Record<string, unknown>>();

/** An edit and a new answer go with the composer's choices, just as a new message does. */
export function withTurnFields(store: SnapshotSource, action: UserAction): UserAction {
  if (action.type !== 'send' && action.type !== 'edit' && action.type !== 'regenerate') return action;
  const fields = turnFields.get(store)?.();
  return fields ? { ...action, body: { ...fields, ...action.body } } : action;
}
