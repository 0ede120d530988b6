// What a composer does, apart from how it looks. The stock one and React's `useComposer` share it.
import type { Run } from '../../../session/snapshot.ts';
import type { SnapshotSource } from '../../../session/types.ts';
import { attachmentsOf, isAttaching } from './attachments.ts';
import type { ComposerContext } from './context.ts';
import { type DraftState, draftOf } from './draft.ts';

export const hasContent = ({ text, files }: DraftState): boolean => text.trim() !== '' || files.length > 0;

export const canStop = (run: Run): boolean => run.working && run.allowed.includes('stop');

export function composerActions(store: SnapshotSource, context: ComposerContext) {
  const draft = draftOf(store, context.options.drafts);
  const attachments = attachmentsOf(draft, context, store);

  function submit(): void {
    const state = draft.get();
    draft.whenAttached = state.files.some(isAttaching) ? submit : undefined;
    if (draft.whenAttached || !hasContent(state)) return;
    const { whenWorking } = context.options;
    context.dispatch({
      type: 'send',
      text: state.text,
      files: attachments.take(),
      whenWorking,
      body: context.draftFields?.(),
    });
    draft.set({ text: '', files: [], problems: [], notes: undefined });
    context.onSend?.();
  }

  function setText(text: string): void {
    draft.whenAttached = undefined;
    draft.set({ text });
  }

  return { draft, attachments, submit, setText };
}

export type ComposerActions = ReturnType<typeof composerActions>;
