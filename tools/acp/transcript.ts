// Says what an agent does in one turn as the AI SDK's events, which the kit and the reducer already know.
import type * as acp from '@agentclientprotocol/sdk';
import type { Option } from '../../web/pages/acp/contract.ts';
import { type Json, randomId } from '../../web/server/http.ts';
import { type Call, textOf } from './call.ts';

export interface Question {
  id: string;
  call: Call;
  options: Option[];
}

/** What the events so far have said of a call, as JSON. */
interface Told {
  announcement?: string;
  input?: string;
  output?: string;
  /** Its input went in an earlier response, and the reducer no longer changes it. */
  isFixed?: boolean;
  isOver?: boolean;
}

export class Transcript {
  readonly #events: Json[] = [];
  readonly #told = new Map<Call, Told>();
  readonly #changed = new Set<Call>();
  readonly #planId = randomId();
  #prose: { kind: string; id: string; messageId?: string | null } | undefined;

  get hasChangedCalls(): boolean {
    return this.#changed.size > 0;
  }

  next(): Json | undefined {
    return this.#events.shift();
  }

  add(event: Json): void {
    if (this.#prose) this.#events.push({ type: `${this.#prose.kind}-end`, id: this.#prose.id });
    this.#prose = undefined;
    this.#events.push(event);
  }

  update(update: acp.SessionUpdate): void {
    if (update.sessionUpdate === 'agent_message_chunk') this.#say('text', update);
    if (update.sessionUpdate === 'agent_thought_chunk') this.#say('reasoning', update);
    if (update.sessionUpdate === 'plan')
      this.add({ type: 'data-plan', id: this.#planId, data: { entries: update.entries } });
    if (update.sessionUpdate === 'notice') this.notice([update.title, update.description].filter(Boolean).join(': '));
    if (update.sessionUpdate === 'usage_update') {
      const { used, size, cost } = update;
      this.#events.push({ type: 'message-metadata', messageMetadata: { context: { used, size, cost } } });
    }
  }

  notice(text: string): void {
    this.add({ type: 'data-notice', data: { text } });
  }

  /** A new call and a result are told at once. What lies between waits for `flush`. */
  change(call: Call): void {
    if (!this.#told.has(call)) {
      this.#told.set(call, {});
      this.add({ type: 'tool-input-start', ...addressOf(call) });
    }
    this.#changed.add(call);
    if (call.hasEnded) this.#tell(call);
  }

  flush(): void {
    for (const call of this.#changed) this.#tell(call);
  }

  ask({ id, call, options }: Question): void {
    const told = this.#told.get(call) ?? {};
    const input = JSON.stringify(call.input());
    const reason =
      told.isFixed && told.input !== input ? `The arguments have changed. They are now: ${input}` : undefined;
    // The ledger must find the call in the run that asks about it.
    told.announcement = undefined;
    this.#announce(call, told);
    this.#showOutput(call, told, { ...call.output(), question: { id, options } });
    this.#changed.delete(call);
    this.add({ type: 'tool-approval-request', approvalId: id, toolCallId: call.id, reason });
  }

  /** Whatever the agent goes on to say of a call that it was not allowed to make is left out. */
  deny(call: Call): void {
    this.#told.set(call, { isOver: true });
    this.add({ type: 'tool-output-denied', toolCallId: call.id });
  }

  /** Comes before a response's last event. The reducer would take a call with no arguments for one that never ran. */
  completeCalls(): void {
    this.flush();
    for (const [call, told] of this.#told) {
      if (!told.isOver && !told.input) this.#announce(call, told);
      told.isFixed = true;
    }
  }

  #say(kind: string, { content, messageId }: acp.ContentChunk): void {
    if (content.type === 'image' || content.type === 'audio') {
      this.add({ type: 'file', mediaType: content.mimeType, url: `data:${content.mimeType};base64,${content.data}` });
      return;
    }
    if (this.#prose?.kind !== kind || (messageId && messageId !== this.#prose.messageId)) {
      const id = randomId();
      this.add({ type: `${kind}-start`, id });
      this.#prose = { kind, id, messageId };
    }
    this.#events.push({ type: `${kind}-delta`, id: this.#prose.id, delta: textOf(content) });
  }

  #tell(call: Call): void {
    const told = this.#told.get(call) ?? {};
    this.#changed.delete(call);
    if (told.isOver || (call.status === 'pending' && call.terminals.size === 0)) return;
    if (!told.isFixed) this.#announce(call, told);
    told.isOver = call.hasEnded;
    if (call.hasEnded) {
      const result = call.result();
      this.#events.push({
        type: `tool-output-${'output' in result ? 'available' : 'error'}`,
        toolCallId: call.id,
        ...result,
      });
    } else this.#showOutput(call, told, call.output());
  }

  #announce(call: Call, told: Told): void {
    const event = { type: 'tool-input-available', ...addressOf(call), input: call.input() };
    const announcement = JSON.stringify(event);
    if (announcement !== told.announcement) this.#events.push(event);
    Object.assign(told, { announcement, input: JSON.stringify(event.input) });
  }

  #showOutput(call: Call, told: Told, output: object): void {
    const json = JSON.stringify(output);
    if (json === (told.output ?? '{}')) return;
    told.output = json;
    this.#events.push({ type: 'tool-output-available', toolCallId: call.id, output, preliminary: true });
  }
}

/** `providerExecuted` tells the reducer that a call may go on while its response waits for a permission. */
const addressOf = (call: Call) => ({
  toolCallId: call.id,
  toolName: call.name,
  title: call.label(),
  providerExecuted: true,
});
