import {
  type AppendMessage,
  type AssistantRuntime,
  type ExternalStoreAdapter,
  type ThreadMessageLike,
  useExternalStoreRuntime,
} from '@assistant-ui/react';
import { useMemo } from 'react';
import type { Message, Snapshot } from '../../../session/snapshot.ts';
import type { Attachment, Session } from '../../../session/types.ts';
import { useSelector } from '../../react/hooks.ts';
import { type Confirm, redo } from '../redo.ts';
import { toThreadMessage } from './messages.ts';

export interface RuntimeOptions {
  /** assistant-ui's own adapters, such as `attachments` and `speech`. */
  adapters?: ExternalStoreAdapter['adapters'];
  /** By default, the browser's own dialog asks. */
  onConfirm?: Confirm;
}

const textOf = (parts: AppendMessage['content']) =>
  parts.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n\n');

const allParts = ({ content, attachments = [] }: AppendMessage) =>
  [...content, ...attachments.flatMap((attachment) => attachment.content)] as AppendMessage['content'];

function filesOf(message: AppendMessage): Attachment[] {
  return allParts(message).flatMap((part): Attachment[] => {
    if (part.type === 'image') {
      return [
        { url: part.image, mediaType: /^data:([^;,]+)/.exec(part.image)?.[1] ?? 'image/*', filename: part.filename },
      ];
    }
    if (part.type !== 'file') return [];
    const url = URL.canParse(part.data) ? part.data : `data:${part.mimeType};base64,${part.data}`;
    return [{ url, mediaType: part.mimeType, filename: part.filename }];
  });
}

const whole = (snapshot: Snapshot) => snapshot;

/** Caches the conversion of each message but the last, whose status also depends on the run. */
function createConverter(): (snapshot: Snapshot) => ThreadMessageLike[] {
  const made = new WeakMap<Message, ThreadMessageLike>();
  return ({ messages, run }) => {
    const converted = messages.map((message, index) => {
      if (index === messages.length - 1) return toThreadMessage(message, run);
      if (!made.has(message)) made.set(message, toThreadMessage(message));
      return made.get(message) as ThreadMessageLike;
    });
    const last = messages.at(-1);
    if (!run.error || last?.role === 'assistant') return converted;
    // assistant-ui shows an error only on a message.
    const status = { type: 'incomplete', reason: 'error', error: run.error.message } as const;
    return [
      ...converted,
      { id: `${last?.id}:error`, role: 'assistant', content: [], status, metadata: { isOptimistic: true } },
    ];
  };
}

const unchanged = (message: ThreadMessageLike) => message;

/** A runtime for `AssistantRuntimeProvider` that shows this session and acts on it. */
export function useRunglassRuntime(session: Session, { adapters, onConfirm }: RuntimeOptions = {}): AssistantRuntime {
  const snapshot = useSelector(session, whole);
  const convert = useMemo(createConverter, []);
  const messages = useMemo(() => convert(snapshot), [convert, snapshot]);
  const takesFeedback = snapshot.messages.some((message) => message.feedback);

  return useExternalStoreRuntime<ThreadMessageLike>({
    messages,
    convertMessage: unchanged,
    isRunning: snapshot.run.working,
    state: snapshot.state as never,
    onNew: (message) => session.send(textOf(allParts(message)), { files: filesOf(message) }),
    onCancel: async () => session.stop(),
    onEdit: ({ sourceId, content }) =>
      redo(session, { type: 'edit', messageId: sourceId ?? '', text: textOf(content) }, onConfirm),
    onReload: (parentId) => redo(session, { type: 'regenerate', messageId: parentId ?? undefined }, onConfirm),
    onDelete: () => Promise.reject(new Error('Runglass: a message cannot be deleted. Edit it to start a new branch.')),
    // assistant-ui offers branch switching only if `setMessages` exists. It is left out during a run, because
    // assistant-ui would then also remove a stopped prompt from the thread.
    setMessages: snapshot.run.working ? undefined : () => {},
    unstable_onBranchChange: ({ headId }) => headId && session.switchBranch(headId),
    onAddToolResult({ toolCallId, result, isError }) {
      const error = isError ? (typeof result === 'string' ? result : JSON.stringify(result)) : undefined;
      void session.dispatch({ type: 'respond', toolCallId, output: result, error });
    },
    onRespondToToolApproval({ approvalId, approved, reason }) {
      void (approved ? session.approve(approvalId) : session.reject(approvalId, reason));
    },
    adapters: {
      ...(takesFeedback && {
        feedback: {
          submit: ({ message, type }) =>
            session.giveFeedback(message.id, { type: 'thumb', value: type === 'positive' ? 'up' : 'down' }),
        },
      }),
      ...adapters,
    },
  });
}
