// Runs the page tools and undos that the server offers, each only once the server has granted it to this device.
import { writeAction } from '../../../session/action-text.ts';
import { messageOf, ToolCancelled } from '../../../session/errors.ts';
import type { Tool } from '../../../session/options.ts';
import { runTool, undoTool } from '../../../session/page-tools.ts';
import type { DeviceAction, DeviceCall, Receipt } from './contract.ts';

/** How long other devices leave a call to the one whose user acted last. */
const HEAD_START_MS = 1500;

export interface CallsHost {
  device: string;
  tools?: Record<string, Tool>;
  post(action: DeviceAction): Promise<Receipt>;
  /** Keeps telling the server that this device is at work on the call, until the result is called. */
  beat(ticket: string): () => void;
}

export interface PageCalls {
  /** Takes the calls that the server has open. */
  update(calls: DeviceCall[]): void;
  isIdle(): boolean;
}

export function createPageCalls(host: CallsHost): PageCalls {
  const known = new Map<string, AbortController>();
  let open: DeviceCall[] = [];
  let atWork = 0;

  async function carryOut(call: DeviceCall, tool: Tool, signal: AbortSignal): Promise<object> {
    let viewData: unknown;
    const keepForView = (data: unknown) => {
      viewData = data;
    };
    try {
      if (signal.aborted) throw new ToolCancelled();
      const work = call.type === 'runTool' ? runTool : undoTool;
      const value = await work(tool, call, { signal, toolCallId: call.toolCallId, keepForView });
      return writeAction({ type: 'reply', value, viewData }, 'runTool')[0] as object;
    } catch (error) {
      const cancelled = error instanceof ToolCancelled;
      return writeAction({ type: 'reply', error: messageOf(error), cancelled, viewData }, 'runTool')[0] as object;
    }
  }

  async function claim(call: DeviceCall, tool: Tool, signal: AbortSignal): Promise<void> {
    const { ticket } = call;
    if (call.device !== host.device) await new Promise((resolve) => setTimeout(resolve, HEAD_START_MS));
    if (!open.some((each) => each.ticket === ticket && !each.taken)) return;
    if ((await host.post({ type: 'claim', ticket })).refused !== undefined) return;
    const stopBeating = host.beat(ticket);
    await host.post({ ...(await carryOut(call, tool, signal)), type: 'result', ticket });
    stopBeating();
  }

  return {
    update(calls) {
      open = calls;
      for (const [ticket, controller] of known) {
        const call = calls.find((each) => each.ticket === ticket);
        if (!call || call.aborted) controller.abort();
        if (!call) known.delete(ticket);
      }
      for (const call of calls) {
        const tool = host.tools?.[call.name];
        if (known.has(call.ticket) || call.taken || !tool?.[call.type === 'runTool' ? 'run' : 'undo']) continue;
        const controller = new AbortController();
        known.set(call.ticket, controller);
        atWork++;
        void claim(call, tool, controller.signal).finally(() => atWork--);
      }
    },
    isIdle: () => atWork === 0,
  };
}
