import { nextFrame } from '../../session/frame.ts';
import type { SessionOptions } from '../../session/options.ts';
import type { Session } from '../../session/types.ts';
import { fallBackToInlinedCore } from '../../wasm/inlined.ts';
import { createScriptedBackend } from '../testing/backend.ts';
import { bundledScripts } from '../testing/bundled.ts';
import { DEFAULT_PACE_MS } from '../testing/playback.ts';
import { HELP } from './help.ts';
import { type Log, readLog, writeLog } from './log.ts';
import { type Move, Player } from './player.ts';
import { recordSession } from './recorder.ts';
import { openReplay, type Replay } from './replay.ts';
import type { Devtools, DevtoolsOptions, PlayOptions, Position } from './types.ts';

/** The conversation that the devtools look into. */
interface Subject {
  log: Log;
  latest: Replay;
  /** Present while an earlier state is shown. */
  past?: Replay;
  session?: Session;
  player?: Player;
  /** The name of the script that the player plays. */
  script?: string;
}

/** The user may pause a script for long, and the session must not take that silence for a stale connection. */
const SCRIPTED_SILENCE_MS = 24 * 60 * 60 * 1000;

function wholeNumber(value: number, from: number, to = Infinity): number {
  if (Number.isInteger(value) && value >= from && value <= to) return value;
  throw new RangeError(`Runglass: give a whole number from ${from}${to < Infinity ? ` to ${to}` : ''}, not ${value}.`);
}

function goalOf(options: PlayOptions): { event: number; move: Move } | undefined {
  const goals = (['pause', 'stop', 'drop'] as const).flatMap((move) => {
    const event = options[`${move}At`];
    return event === undefined ? [] : [{ move, event: wholeNumber(event, 0) }];
  });
  if (goals.length > 1) throw new TypeError('Runglass: give only one of pauseAt, stopAt and dropAt.');
  return goals[0];
}

export function createDevtools({ show, scripts = bundledScripts, tools, redact = [] }: DevtoolsOptions = {}): Devtools {
  const listeners = new Set<() => void>();
  let held: Subject | undefined;
  let speed = 1;
  let announcing = false;

  function announce(): void {
    if (announcing || listeners.size === 0) return;
    announcing = true;
    nextFrame(() => {
      announcing = false;
      for (const listener of listeners) listener();
    });
  }

  function subject(): Subject {
    if (held) return held;
    throw new Error('Runglass: nothing is shown yet. Start with play(name), feed(text) or createSession(options).');
  }

  function player(): Player {
    const { player } = subject();
    if (player) return player;
    throw new Error('Runglass: only a script can be paused, stepped or cut off. Start one with play(name).');
  }

  const shown = () => subject().past ?? subject().latest;

  function drop(old: Subject | undefined): void {
    // Only a scripted session is disposed. One on the page's own backend may still have a real run going.
    if (old?.player) old.session?.dispose();
    for (const part of [old?.player, old?.past, old?.latest]) part?.dispose();
  }

  function take(next: Subject): void {
    const old = held;
    held = next;
    show?.(next.session ?? next.latest);
    drop(old);
    announce();
  }

  function clear(): void {
    drop(held);
    held = undefined;
    announce();
  }

  function record(options: SessionOptions): Subject & { session: Session } {
    const { session, log } = recordSession(options, () => {
      if (held?.session !== session) return;
      held.player?.check();
      announce();
    });
    return { session, log, latest: openReplay(log) };
  }

  function position(): Position {
    if (!held) return { event: 0, events: 0, status: 'idle', live: true };
    const { status } = shown().getSnapshot().run;
    const where = { event: shown().events(), events: held.latest.events(), status, live: !held.past };
    return held.player ? { ...where, paused: held.player.paused } : where;
  }

  function goTo(event?: number) {
    const current = subject();
    const { log, latest, past, session } = current;
    // A run goes on changing after its last event, as when its stream ends or the user stops it. So the last event
    // stands for the present.
    const isLatest = event === undefined || wholeNumber(event, 0, latest.events()) === latest.events();
    current.past = isLatest ? undefined : openReplay(log, event);
    if (current.past || past) show?.(current.past ?? session ?? latest);
    past?.dispose();
    announce();
    return shown().getSnapshot();
  }

  async function run(goal?: { event: number; move: Move }): Promise<Position> {
    if (goal) wholeNumber(goal.event, subject().latest.events());
    const atRest = player().run(goal);
    goTo();
    await atRest;
    return position();
  }

  return {
    help: () => console.log(HELP),
    scripts: () => scripts.map(({ name, title, prompt }) => ({ name, title, prompt })),
    async play(name, options = {}) {
      const script = scripts.find((script) => script.name === name);
      if (!script) {
        throw new RangeError(`Runglass: the scripts are ${scripts.map(({ name }) => name).join(', ')}, not ${name}.`);
      }
      const goal = goalOf(options);
      const backend = createScriptedBackend({ scripts, pace: DEFAULT_PACE_MS / speed, resumable: options.resumable });
      const scripted = backend.sessionOptions(options.protocol);
      const next = record({
        ...scripted,
        tools: { ...scripted.tools, ...tools },
        limits: { silenceMs: SCRIPTED_SILENCE_MS },
      });
      const player = new Player(backend, next.session, next.log, next.latest.events, announce);
      take({ ...next, player, script: name });
      void next.session.send(script.prompt);
      return run(goal);
    },
    pause() {
      player().pause();
      return position();
    },
    resume: () => run(),
    step: async (events = 1) => run({ event: subject().latest.events() + wholeNumber(events, 1), move: 'pause' }),
    stopAt: (event) => run({ event, move: 'stop' }),
    dropAt: (event) => run({ event, move: 'drop' }),
    speed(factor) {
      if (factor === undefined) return speed;
      if (!(factor > 0)) throw new RangeError(`Runglass: a speed is a number above 0, not ${factor}.`);
      speed = factor;
      if (held?.player) held.player.backend.pace = DEFAULT_PACE_MS / speed;
      announce();
      return speed;
    },
    feed(text, options) {
      // A recording creates no session, so nothing else loads the main core, which the view needs for Markdown.
      fallBackToInlinedCore();
      const log = readLog(text, options?.protocol);
      take({ log, latest: openReplay(log) });
      return position();
    },
    goTo,
    position,
    snapshot: () => shown().getSnapshot(),
    transitions: () => shown().getTransitions(),
    explain(tool = '') {
      const explanation = shown().explain(tool);
      if (explanation) return explanation;
      throw new RangeError(`Runglass: what is shown has no call${tool && ` with the id or name ${tool}`}.`);
    },
    nextRequest(after = '(the next message)') {
      const trial = openReplay(subject().log, subject().past?.events());
      const request = trial.requestAfter(
        typeof after === 'string' ? { type: 'send', text: after, whenWorking: 'interrupt' } : after,
      );
      trial.dispose();
      return request;
    },
    exportLog: () => writeLog(subject().log, redact),
    createSession(options) {
      const next = record(options);
      take(next);
      return next.session;
    },
    get session() {
      return held?.session;
    },
    get script() {
      return held?.script;
    },
    clear,
    subscribe(listener) {
      const own = () => listener();
      listeners.add(own);
      return () => void listeners.delete(own);
    },
    dispose() {
      listeners.clear();
      clear();
    },
  };
}
