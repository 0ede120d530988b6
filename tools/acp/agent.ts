// One process of an ACP agent, and the connection to it over its standard input and output.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';
import manifest from '../../package.json' with { type: 'json' };
import { sleep } from '../../web/server/waiting.ts';
import { reasonOf } from '../cli/command.ts';
import { complain } from '../cli/terminal.ts';
import { Fault } from '../gateway/site.ts';
import { killGroup, type Terminals } from './terminals.ts';

/** `npx` may have to fetch the agent first, so this only leads to a hint. */
const SLOW_START_MS = 10_000;
const START_MS = 120_000;
const EXIT_MS = 2000;
const AUTH_REQUIRED = -32000;

export interface Launch {
  command: [string, ...string[]];
  /** Present if the agent may have this process run its commands. */
  terminals?: Terminals;
}

export interface Listener {
  update(notification: acp.SessionNotification): void;
  permit(request: acp.RequestPermissionRequest): Promise<acp.RequestPermissionOutcome>;
}

export interface Agent {
  name: string;
  can: acp.AgentCapabilities;
  /** Aborts once the connection has ended. */
  gone: AbortSignal;
  /** Rejects with a `Fault` that names the cause. */
  ask<Method extends acp.AgentRequestMethod>(
    method: Method,
    params: acp.AgentRequestParamsByMethod[Method],
  ): Promise<acp.AgentRequestResponsesByMethod[Method]>;
  cancel(sessionId: string): void;
  end(): Promise<void>;
}

export async function startAgent({ command, terminals }: Launch, listener: Listener): Promise<Agent> {
  const [program, ...args] = command;
  // In a process group of its own, so that what a wrapper such as npx starts can be ended with it.
  const child = spawn(program, args, { env: { ...process.env, RUNGLASS_TOKEN: undefined }, detached: true });
  await once(child, 'spawn').catch((error) => {
    const reason =
      error.code === 'ENOENT' ? 'no such program was found. Install it, or give its path' : reasonOf(error);
    throw new Fault(`The agent ${program} cannot be started: ${reason}.`);
  });
  const kill = (signal: NodeJS.Signals = 'SIGKILL') => killGroup(child.pid, signal);
  const killAtExit = () => kill();
  process.on('exit', killAtExit);
  const exited = once(child, 'exit').then(([code, signal]) =>
    signal ? `was ended by ${signal}` : `exited with code ${code}`,
  );
  createInterface(child.stderr).on('line', (line) => complain(`agent: ${line}`));

  const client = acp
    .client({ name: 'runglass' })
    .onNotification('session/update', ({ params }) => listener.update(params))
    .onRequest('session/request_permission', async ({ params }) => ({ outcome: await listener.permit(params) }));
  terminals?.serve(client);
  const output = Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>;
  const connection = client.connect(acp.ndJsonStream(Writable.toWeb(child.stdin), output));

  let ending: Promise<void> | undefined;
  function end(): Promise<void> {
    ending ??= (async () => {
      connection.close();
      terminals?.end();
      kill('SIGTERM');
      await Promise.race([exited, sleep(EXIT_MS)]);
      kill();
      process.off('exit', killAtExit);
    })();
    return ending;
  }
  // A process that it started may hold its output open. Its last words get a moment to be read.
  void exited.then(() => sleep(100)).then(end);
  connection.signal.addEventListener('abort', () => void sleep(100).then(end));

  let signIn = '';
  const ask: Agent['ask'] = (method, params) =>
    connection.agent.request(method, params).catch(async (error) => {
      if (!(error instanceof acp.RequestError) && connection.signal.aborted) {
        throw new Fault(`The agent ${await Promise.race([exited, sleep(2 * EXIT_MS).then(() => 'hung up')])}.`);
      }
      const details = error.data?.details ?? error.data?.message;
      const words = [error.message, typeof details === 'string' && details].filter(Boolean).join(': ');
      throw new Fault(`The agent says: ${words.replace(/\.$/, '')}.${error.code === AUTH_REQUIRED ? signIn : ''}`);
    });

  const started = new AbortController();
  const silence = async (): Promise<never> => {
    await sleep(SLOW_START_MS, started.signal);
    if (!started.signal.aborted) complain(`runglass: ${program} has not answered yet. Is this its command for ACP?`);
    await sleep(START_MS - SLOW_START_MS, started.signal);
    throw new Fault('The agent did not answer.');
  };
  try {
    const greeting = ask('initialize', {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientInfo: { name: 'runglass', version: manifest.version },
      clientCapabilities: {
        terminal: terminals !== undefined,
        session: { notices: {} },
        _meta: { terminal_output: true },
      },
    });
    const {
      protocolVersion,
      agentInfo,
      agentCapabilities,
      authMethods = [],
    } = await Promise.race([greeting, silence()]);
    if (protocolVersion !== acp.PROTOCOL_VERSION) throw new Fault(`The agent speaks version ${protocolVersion}.`);
    const ways = authMethods.map(({ name, description }) => description ?? name).join('; ');
    signIn = ` Sign in with the agent’s own command, and try again.${ways && ` It offers: ${ways}`}`;
    return {
      ...{ name: agentInfo?.title ?? agentInfo?.name ?? program, can: agentCapabilities ?? {} },
      ...{ gone: connection.signal, ask, end },
      // A connection that has ended has nothing left to cancel.
      cancel: (sessionId) => void connection.agent.notify('session/cancel', { sessionId }).catch(() => {}),
    };
  } catch (error) {
    await end();
    throw new Fault(`${command.join(' ')} did not start as an agent of ACP version 1. ${(error as Error).message}`);
  } finally {
    started.abort();
  }
}
