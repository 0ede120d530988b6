// Runs commands for an agent that asks its client to, so that their output shows as it comes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as acp from '@agentclientprotocol/sdk';
import { randomId } from '../../web/server/http.ts';
import { reasonOf } from '../cli/command.ts';

const OUTPUT_BYTES_MAX = 2 ** 20;

export interface Terminal extends acp.TerminalOutputResponse {
  sessionId: string;
  exited: Promise<acp.TerminalExitStatus>;
  kill(): void;
  /** Hears of new output. */
  onChange?(): void;
}

export function killGroup(pid: number | undefined, signal: NodeJS.Signals): void {
  try {
    if (pid) process.kill(process.platform === 'win32' ? pid : -pid, signal);
  } catch {
    // It has ended already.
  }
}

/** The last `bytesMax` bytes, from the start of a character. */
function endOf(text: string, bytesMax: number): string {
  const bytes = Buffer.from(text);
  let start = Math.max(bytes.length - bytesMax, 0);
  while (((bytes[start] ?? 0) & 0xc0) === 0x80) start++;
  return bytes.toString('utf8', start);
}

export class Terminals {
  readonly #open = new Map<string, Terminal>();

  serve(client: acp.ClientApp): void {
    client
      .onRequest('terminal/create', ({ params }) => this.#create(params))
      .onRequest('terminal/wait_for_exit', ({ params }) => this.#named(params).exited)
      .onRequest('terminal/kill', ({ params }) => this.#named(params).kill())
      .onRequest('terminal/output', ({ params }) => {
        const { output, truncated, exitStatus } = this.#named(params);
        return { output, truncated, exitStatus };
      })
      .onRequest('terminal/release', ({ params }) => {
        this.#named(params).kill();
        this.#open.delete(params.terminalId);
      });
  }

  find(terminalId: string): Terminal | undefined {
    return this.#open.get(terminalId);
  }

  /** Kills one session's commands, or all. */
  end(sessionId?: string): void {
    for (const terminal of this.#open.values())
      if ((sessionId ?? terminal.sessionId) === terminal.sessionId) terminal.kill();
  }

  #named({ terminalId }: { terminalId: string }): Terminal {
    const terminal = this.find(terminalId);
    if (!terminal) throw acp.RequestError.resourceNotFound(terminalId);
    return terminal;
  }

  async #create({ sessionId, command, args = [], env = [], cwd, outputByteLimit }: acp.CreateTerminalRequest) {
    const variables = Object.fromEntries(env.map(({ name, value }) => [name, value]));
    const child = spawn(command, args, {
      ...{ cwd: cwd ?? undefined, env: { ...process.env, RUNGLASS_TOKEN: undefined, ...variables } },
      // Agents give a whole command line where they give no arguments.
      ...{ shell: args.length === 0, detached: true },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    await once(child, 'spawn').catch((error) => {
      throw acp.RequestError.invalidParams(undefined, `${command}: ${reasonOf(error)}`);
    });
    const terminal: Terminal = {
      ...{ sessionId, output: '', truncated: false },
      exited: once(child, 'close').then(([exitCode, signal]) => {
        terminal.exitStatus = { exitCode, signal };
        return terminal.exitStatus;
      }),
      kill: () => void (terminal.exitStatus ?? killGroup(child.pid, 'SIGKILL')),
    };
    function add(text: string): void {
      const whole = terminal.output + text;
      terminal.output = endOf(whole, Math.min(outputByteLimit ?? Infinity, OUTPUT_BYTES_MAX));
      terminal.truncated ||= terminal.output.length < whole.length;
      terminal.onChange?.();
    }
    for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', add);
    const terminalId = randomId();
    this.#open.set(terminalId, terminal);
    return { terminalId };
  }
}
