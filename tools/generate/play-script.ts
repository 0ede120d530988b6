// Plays one bundled script through a session as its user would, and keeps all that the core was told.
import { setTimeout as sleep } from 'node:timers/promises';
import { createScriptedBackend } from '../../web/dev/testing/backend.ts';
import type { Script } from '../../web/dev/testing/script.ts';
import type { ScriptedProtocol } from '../../web/dev/testing/types.ts';
import type { Input } from '../../web/session/options.ts';
import { createSession } from '../../web/session/session.ts';
import type { Snapshot, ToolPart } from '../../web/session/snapshot.ts';
import type { Transition } from '../../web/session/types.ts';
import { fallBackToInlinedCore } from '../../web/wasm/inlined.ts';

export interface Recording {
  /** With `text` in place of `bytes`. */
  inputs: object[];
  transitions: Transition[];
}

const WELL_INTO_THE_CALL_MS = 100;

const callsIn = (snapshot: Snapshot): ToolPart[] =>
  snapshot.messages.flatMap((message) => message.parts).filter((part) => part.type === 'tool');

export async function playScript(script: Script, protocol: ScriptedProtocol): Promise<Recording> {
  fallBackToInlinedCore();
  const stops = script.name.startsWith('stop-');
  const backend = createScriptedBackend({ pace: stops ? 5 : 0 });
  const inputs: object[] = [];
  const decoder = new TextDecoder();
  const onInput = (input: Input) =>
    inputs.push(
      'bytes' in input
        ? { now: input.now, request: input.request, text: decoder.decode(input.bytes, { stream: true }) }
        : input,
    );
  const session = createSession({ ...backend.sessionOptions(protocol), onInput });
  const until = async (holds: (snapshot: Snapshot) => boolean) => {
    while (!holds(session.getSnapshot())) await sleep(2);
  };

  const turn = session.send(script.prompt);
  if (stops) {
    await until((snapshot) => snapshot.run.status === 'running_tool');
    await sleep(WELL_INTO_THE_CALL_MS);
    session.stop();
  }
  await turn;
  const { blocker } = session.getSnapshot().run;
  if (blocker) await (script.name === 'declined' ? session.reject : session.approve)(blocker.toolCallId);
  await until(
    (snapshot) => snapshot.run.stop !== 'requested' && callsIn(snapshot).every((call) => call.status !== 'cancelling'),
  );

  const recording = { inputs: [...inputs], transitions: session.getTransitions() };
  session.dispose();
  return recording;
}
