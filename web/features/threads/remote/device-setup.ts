// What the server's session takes from this device's options. It goes with each action of the user's.
import { settle } from '../../../session/backend.ts';
import type { SessionOptions } from '../../../session/options.ts';
import { describeTools } from '../../../session/reducer.ts';
import type { DeviceAction, DeviceSetup } from './contract.ts';

/** These make no request to the agent, so they neither wait for the page's `body` nor fail with it. */
const WITHOUT_BODY: DeviceAction['type'][] = ['stop', 'dismiss', 'removeQueued', 'giveFeedback'];

/** Rejects if the page's `body` throws, or is not JSON. */
export async function setupFor({ type }: DeviceAction, options: SessionOptions): Promise<DeviceSetup | undefined> {
  if (type === 'claim' || type === 'result') return;
  const { protocol, approvalMode, state, strict, eventTypes, startsInReasoning, fileTypes, implicitFeedback } = options;
  const setup = {
    ...{ protocol, approvalMode, state, strict, eventTypes, startsInReasoning, fileTypes, implicitFeedback },
    tools: describeTools(options.tools ?? {}),
  };
  if (WITHOUT_BODY.includes(type) || !options.body) return setup;
  try {
    return { ...setup, body: JSON.parse(JSON.stringify({ ...(await settle(options.body)) })) };
  } catch (error) {
    // A thread whose server has died must still be taken over.
    if (type === 'resume') return setup;
    throw error;
  }
}
