// A support agent whose tools have titles, labels and a schema, with shorthands for its events.
import '../tools/jitless.js';
import './fixture.js';
import 'runglass/tools.css';
import { documents, plans, planView } from 'runglass/tools';
import { z } from 'zod';

const tools = {
  search_notes: { risk: 'read', title: 'Search your notes' },
  getOrder: { risk: 'read' },
  chart: { risk: 'read' },
  write_todos: { risk: 'read' },
  write_document: { risk: 'reversible' },
  ship_order: {
    input: z.object({ speed: z.enum(['standard', 'express']), insured: z.boolean(), boxes: z.literal([1, 2]) }),
  },
  refund_order: {
    title: 'Refund an order',
    labels: { action: 'Refund', done: 'Refunded the order' },
    allowForConversation: true,
    input: z.object({
      order_id: z.string().meta({ title: 'Order' }),
      amount: z.number().describe('Amount in USD'),
      reason: z.string().optional(),
    }),
  },
};

function call(toolCallId, toolName, input, output) {
  wire.push({ type: 'tool-input-available', toolCallId, toolName, input });
  if (output !== undefined) wire.push({ type: 'tool-output-available', toolCallId, output });
}

let made = 0;

Object.assign(window, {
  documents,
  plans,
  planView,
  call,
  agent: (options, sessionOptions) => chat(options, { tools, ...sessionOptions }),
  /** So many calls that only read, with reasoning before every third. */
  research(count) {
    for (let index = 0; index < count; index++) {
      const id = `step${made++}`;
      if (index % 3 === 0) {
        wire.push(
          { type: 'reasoning-start', id },
          { type: 'reasoning-delta', id, delta: '**Checking the history**\n\nMore.' },
        );
        wire.push({ type: 'reasoning-end', id });
      }
      if (index % 2) call(id, 'getOrder', { id: `A-${1040 + index}` }, { status: 'delivered' });
      else call(id, 'search_notes', { query: `returns ${index}` }, ['One note']);
    }
  },
  ask(toolCallId, toolName, input) {
    call(toolCallId, toolName, input);
    wire.push({ type: 'tool-approval-request', toolCallId, approvalId: `ask-${toolCallId}` }, { type: 'finish' });
    wire.close();
  },
});
