// A process with the kit on a real store. Its agent does what each request's body says.
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { createClient } from 'redis';
import { createAgentServer, fileStore, type RunContext } from '../../web/entries/server.ts';
import { toNodeListener } from '../../web/entries/server-node.ts';
import { redisStore } from '../../web/entries/server-redis.ts';

export interface SampleOptions {
  /** Redis's socket. Without it, the store is files in `folder`. */
  socket?: string;
  folder: string;
  leaseMs?: number;
}

const { socket, folder, leaseMs }: SampleOptions = JSON.parse(process.argv[2] as string);

/**
 * Counts from 0 until it is cancelled. With `ask` it asks to send an email, and with `email` it adds one to sent.txt.
 */
async function* agent({ body, threadId, guard }: RunContext) {
  const { send_email } = guard({
    send_email: {
      async execute(_input: unknown, _options: { toolCallId: string }) {
        appendFileSync(join(folder, 'sent.txt'), `${threadId}\n`);
        return setTimeout(body.email.ms, 'sent');
      },
    },
  });
  yield { type: 'start' };
  if (body.ask) {
    yield { type: 'tool-input-available', toolCallId: 'c', toolName: 'send_email', input: {} };
    yield { type: 'tool-approval-request', toolCallId: 'c', approvalId: 'a' };
    yield { type: 'finish' };
    return;
  }
  if (body.email) {
    const { toolCallId } = body.email;
    yield { type: 'tool-output-available', toolCallId, output: await send_email.execute({}, { toolCallId }) };
    yield { type: 'finish' };
    return;
  }
  yield { type: 'text-start', id: '0' };
  for (let count = 0; ; count++) {
    yield { type: 'text-delta', id: '0', delta: String(count).padEnd(body.bytes ?? 0) };
    await setTimeout(body.everyMs);
  }
}

const store = socket
  ? redisStore(await createClient({ socket: { path: socket, tls: false } }).connect())
  : fileStore(join(folder, 'store'));
const kit = createAgentServer({ store, owner: () => 'sample-user', run: agent, limits: { leaseMs } });
const server = createServer(toNodeListener(kit.fetch));
server.listen({ port: 0, host: '127.0.0.1', backlog: 2048 }, () => {
  process.send?.((server.address() as AddressInfo).port);
});
process.on('disconnect', () => process.exit());
