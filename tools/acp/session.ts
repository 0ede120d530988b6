// One of an agent's sessions, and what it has said of its modes, its commands and its usage.
import type * as acp from '@agentclientprotocol/sdk';
import type { SessionInfo, Setting } from '../../web/pages/acp/contract.ts';
import { badRequest } from '../../web/server/http.ts';
import type { Agent } from './agent.ts';
import type { Turn } from './turn.ts';

/** The id under which ACP's modes show among its other settings. */
const MODE = 'session/mode';

export class Session {
  readonly id: string;
  turn: Turn | undefined;
  /** Set while the agent replays the session. */
  replayed: acp.SessionUpdate[] | undefined;
  /** It has yet to get a prompt, and was not loaded. */
  isBlank = true;
  #modes: acp.SessionModeState | undefined;
  #options: acp.SessionConfigOption[] = [];
  #commands: acp.AvailableCommand[] = [];
  #usage: SessionInfo['usage'];

  constructor(id: string) {
    this.id = id;
  }

  opened(response: acp.LoadSessionResponse | null): void {
    this.#modes = response?.modes ?? undefined;
    this.#options = response?.configOptions ?? this.#options;
  }

  update(update: acp.SessionUpdate): void {
    if (update.sessionUpdate === 'current_mode_update') this.#setMode(update.currentModeId);
    if (update.sessionUpdate === 'config_option_update') this.#options = update.configOptions;
    if (update.sessionUpdate === 'available_commands_update') this.#commands = update.availableCommands;
    if (update.sessionUpdate === 'usage_update') this.#usage = update;
    this.replayed?.push(update);
    this.turn?.update(update);
  }

  info(): SessionInfo {
    const commands = this.#commands.map(({ name, description, input }) => ({ name, description, hint: input?.hint }));
    return { settings: this.#settings(), commands, usage: this.#usage };
  }

  async set(agent: Agent, id: string, value: string): Promise<void> {
    const { values = [] } = this.#settings().find((setting) => setting.id === id) ?? {};
    if (!values.some((each) => each.value === value)) throw badRequest('The agent does not offer that choice.');
    const sessionId = this.id;
    if (id === MODE) {
      await agent.ask('session/set_mode', { sessionId, modeId: value });
      this.#setMode(value);
    } else {
      this.#options = (await agent.ask('session/set_config_option', { sessionId, configId: id, value })).configOptions;
    }
  }

  #setMode(modeId: string): void {
    if (this.#modes) this.#modes.currentModeId = modeId;
    for (const option of this.#options) if (option.category === 'mode') option.currentValue = modeId;
  }

  /** Config options are the newer way to offer modes, and an agent may use both. */
  #settings(): Setting[] {
    const settings = this.#options.flatMap((option): Setting | [] => {
      if (option.type !== 'select') return [];
      const values = option.options.flatMap((each) => ('group' in each ? each.options : each));
      return { id: option.id, name: option.name, value: option.currentValue, values };
    });
    if (!this.#modes || this.#options.some(({ category }) => category === 'mode')) return settings;
    const values = this.#modes.availableModes.map(({ id, name }) => ({ value: id, name }));
    return [{ id: MODE, name: 'Mode', value: this.#modes.currentModeId, values }, ...settings];
  }
}
