import { createSession, type RunStatus } from 'runglass';
import { mountChat } from 'runglass/dom';
import 'runglass/element';
import { useSession } from 'runglass/react';
import { createAgentServer } from 'runglass/server';
import { init } from 'runglass/slim';
import 'runglass/styles.css';
import { createScriptedBackend } from 'runglass/testing';

const session = createSession(createScriptedBackend().sessionOptions());
mountChat(document.body, session);
document.createElement('runglass-chat').session = session;
export const status: RunStatus = session.getSnapshot().run.status;

// @ts-expect-error: there is no such protocol.
export const useChat = () => useSession({ protocol: 'smoke-signals' });
// @ts-expect-error: it takes bytes or a module.
init('runglass.wasm');
// @ts-expect-error: it needs options.
createAgentServer();
