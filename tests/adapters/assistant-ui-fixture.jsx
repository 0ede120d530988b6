// A chat made of assistant-ui's own primitives, on the scripted backend.
import 'runglass/styles.css';
import {
  ActionBarPrimitive,
  AssistantRuntimeProvider,
  BranchPickerPrimitive,
  ComposerPrimitive,
  ErrorPrimitive,
  MessagePrimitive,
  ThreadPrimitive,
} from '@assistant-ui/react';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { useRunglassRuntime } from 'runglass/assistant-ui';
import { useSession } from 'runglass/react';
import { createScriptedBackend } from 'runglass/testing';
import { attachSession } from 'runglass/threads';

const backend = createScriptedBackend({ pace: 0 });

function Tool({ toolName, status, result, isError, respondToApproval }) {
  return (
    <div data-tool={toolName} data-status={isError ? 'error' : status.type}>
      {toolName} {JSON.stringify(result)}
      {status.type === 'requires-action' &&
        [true, false].map((approved) => (
          <button type="button" key={String(approved)} onClick={() => respondToApproval({ approved })}>
            {approved ? 'Allow' : 'Deny'}
          </button>
        ))}
    </div>
  );
}

const parts = { tools: { Fallback: Tool }, Source: ({ url }) => <cite>{url}</cite> };

function Message() {
  return (
    <MessagePrimitive.Root role="article">
      <MessagePrimitive.Parts components={parts} />
      <MessagePrimitive.Error>
        <ErrorPrimitive.Message role="alert" />
      </MessagePrimitive.Error>
      <ActionBarPrimitive.Edit>Edit</ActionBarPrimitive.Edit>
      <ActionBarPrimitive.Reload>Reload</ActionBarPrimitive.Reload>
      <ActionBarPrimitive.FeedbackNegative>Bad</ActionBarPrimitive.FeedbackNegative>
      <BranchPickerPrimitive.Root hideWhenSingleBranch role="group">
        <BranchPickerPrimitive.Previous>Previous</BranchPickerPrimitive.Previous>
        <BranchPickerPrimitive.Number />/<BranchPickerPrimitive.Count />
      </BranchPickerPrimitive.Root>
    </MessagePrimitive.Root>
  );
}

function Composer({ label = 'Edited message' }) {
  return (
    <ComposerPrimitive.Root>
      <ComposerPrimitive.Input aria-label={label} />
      <ComposerPrimitive.Cancel>Cancel</ComposerPrimitive.Cancel>
    </ComposerPrimitive.Root>
  );
}

const messages = { Message, EditComposer: Composer };

const kept = location.hash === '#server' && attachSession({ server: '/api/chat', threadId: 'kept' });
const useShown = kept ? () => kept : () => useSession(backend.sessionOptions(location.hash.slice(1)));

function App() {
  const session = useShown();
  window.session = new WeakRef(session);
  return (
    <AssistantRuntimeProvider runtime={useRunglassRuntime(session)}>
      <ThreadPrimitive.Root>
        <ThreadPrimitive.Messages components={messages} />
        <Composer label="Message" />
      </ThreadPrimitive.Root>
    </AssistantRuntimeProvider>
  );
}

window.backend = backend;
window.root = createRoot(document.querySelector('main'));
window.root.render(
  <StrictMode>
    <App />
  </StrictMode>,
);
