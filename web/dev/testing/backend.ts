// The scripted agent on the server kit. It imports nothing from Node, so it also runs in a page.

import { HttpError, type Json, readJson } from '../../server/http.ts';
import type { RunContext } from '../../server/options.ts';
import { routeOf } from '../../server/routes.ts';
import { DEFAULT_LIMITS, Server } from '../../server/server.ts';
import { memoryStore } from '../../server/stores/memory.ts';
import { sleep } from '../../server/waiting.ts';
import { ToolCancelled } from '../../session/errors.ts';
import type { FeedbackEvent } from '../../session/options.ts';
import { Agent } from './agent.ts';
import { bundledScripts } from './bundled.ts';
import { checkDistinct, chooseScript, toolsOf } from './catalog.ts';
import { connect } from './connection.ts';
import { agUiTurn, aiSdkTurn } from './history.ts';
import { DEFAULT_PACE_MS, Playback } from './playback.ts';
import { parseScript, type ScriptCall } from './script.ts';
import type { BackendOptions, CarriedOutCall, RecordedRequest, ScriptedBackend, ScriptedProtocol } from './types.ts';
import { agUiVoice } from './voices/ag-ui.ts';
import { aiSdkVoice } from './voices/ai-sdk.ts';
import type { ProposedCall } from './voices/voice.ts';

const OWNER = 'sample-user';
const TOOL_MS = 400;
/** How long a tool that cannot be stopped goes on after a cancel. */
const WIND_DOWN_MS = 900;
const RECORDS_MAX = 10_000;

const protocolOf = (body: Json): ScriptedProtocol => ('threadId' in body && !('id' in body) ? 'ag-ui' : 'ai-sdk');

/**
 * Hashes text to 32 hex digits (FNV-1a). Ids come from this, so that the same request is answered with the same bytes.
 */
function digest(text: string): string {
  let hash = 0x6c62272e07bb014262b821756295c58dn;
  for (const byte of new TextEncoder().encode(text.repeat(3))) {
    hash = BigInt.asUintN(128, (hash ^ BigInt(byte)) * 0x1000000000000000000013bn);
  }
  return hash.toString(16).padStart(32, '0');
}

function remember<Item>(list: Item[], item: Item): void {
  if (list.push(item) > RECORDS_MAX) list.shift();
}

function counted(name: string, value: number): number {
  if (Number.isFinite(value) && value >= 0) return value;
  throw new RangeError(`${name} must be a number from 0.`);
}

class Backend implements ScriptedBackend {
  readonly scripts;
  readonly effects: CarriedOutCall[] = [];
  readonly requests: RecordedRequest[] = [];
  readonly feedback: FeedbackEvent[] = [];
  readonly log: string[] = [];
  resumable: boolean;
  readonly #playback = new Playback();
  readonly #threads = new Set<string>();
  readonly #work = new Set<Promise<unknown>>();
  readonly #server: Server;

  constructor({
    scripts = bundledScripts,
    pace = DEFAULT_PACE_MS,
    resumable = false,
    traces = false,
    ...hooks
  }: BackendOptions) {
    this.scripts = scripts.map((script, index) => parseScript(script, `scripts[${index}]`));
    checkDistinct(this.scripts);
    this.pace = pace;
    this.resumable = resumable;
    const onDisconnect = () => (this.resumable ? undefined : 'cancel');
    this.#server = new Server(
      {
        protocol: protocolOf,
        traces,
        owner: () => OWNER,
        run: (context) => this.#run(context),
        get onDisconnect() {
          return onDisconnect();
        },
        onFeedback: async (event) => {
          await hooks.onFeedback?.(event);
          remember(this.feedback, event);
        },
        onRunEnd: ({ outcome, events }) => {
          const line = `${outcome} at event ${events}`;
          remember(this.log, line);
          hooks.onLog?.(line);
        },
        waitUntil: (work) => {
          this.#work.add(work);
          void work.then(() => this.#work.delete(work));
        },
        // In a hidden tab timers run late, and a short lease would lapse. No lease is needed, as the store dies with
        // its server.
        limits: { leaseMs: DEFAULT_LIMITS.keepEventsMs },
      },
      // No other server can have a run of this backend.
      { ...memoryStore(), shared: true },
    );
  }

  get pace() {
    return this.#playback.pace;
  }
  set pace(ms) {
    this.#playback.pace = counted('pace', ms);
  }
  get sent() {
    return this.#playback.sent;
  }
  get held() {
    return this.#playback.held;
  }

  hold = (after = 0) => this.#playback.hold(Math.ceil(counted('after', after)));
  step = () => this.hold(1);
  release = () => void this.#playback.hold(Infinity);
  drop = (after = 0) => this.#playback.drop(Math.ceil(counted('after', after)));

  idle = async () => {
    do await Promise.all([...this.#work, sleep(0)]);
    while (this.#work.size > 0);
  };

  ledger = async (threadId?: string) => {
    const threads = threadId === undefined ? [...this.#threads] : [threadId];
    return (await Promise.all(threads.map((thread) => this.#server.readOperations(OWNER, thread)))).flat();
  };

  sessionOptions = (protocol: ScriptedProtocol = 'ai-sdk') => ({
    protocol,
    fetch: this.fetch,
    url: '/api/chat',
    cancel: '/api/chat/cancel',
    lookup: '/api/chat/lookup',
    feedback: '/api/chat/feedback',
    ...(this.resumable && { resume: '/api/chat/resume?threadId={threadId}&runId={runId}' }),
    tools: toolsOf(this.scripts),
  });

  fetch: typeof fetch = async (input, init) => {
    const request = new Request(input instanceof Request ? input : new URL(input, 'http://localhost'), init);
    // In Node, a request's own signal stops following the caller's once the request is collected.
    const signal = init?.signal ?? request.signal;
    signal.throwIfAborted();
    const response = await this.#answer(request, signal);
    signal.throwIfAborted();
    return response;
  };

  handle = (request: Request) => this.#answer(request, request.signal);

  async #answer(request: Request, signal: AbortSignal): Promise<Response> {
    const url = new URL(request.url);
    const record: RecordedRequest = { route: routeOf(url), url: url.pathname + url.search };
    remember(this.requests, record);
    const copy = request.clone();
    const [response, body] = await Promise.all([
      this.#server.fetch(request),
      readJson(copy, DEFAULT_LIMITS.runBytes).catch(() => undefined),
    ]);
    Object.assign(record, { body, status: response.status });
    if (response.headers.get('content-type') !== 'text/event-stream' || !response.body) return response;
    const connection = connect(response, response.body, signal);
    this.#playback.track(connection, body?.id ?? body?.threadId ?? url.searchParams.get('threadId'));
    return connection.response;
  }

  #run(context: RunContext) {
    const { body, request, threadId, runId, signal } = context;
    const isAgUi = protocolOf(body) === 'ag-ui';
    const turn = isAgUi ? agUiTurn(body) : aiSdkTurn(body);
    const name = new URL(request.url).searchParams.get('script') ?? body.script ?? body.forwardedProps?.script;
    const script = chooseScript(this.scripts, turn.prompt, name);
    this.#threads.add(threadId);

    const execute = (input: unknown, options: { toolCallId: string; call: ScriptCall }) =>
      this.#runTool(options.call, { threadId, toolCallId: options.toolCallId, name: options.call.name, input }, signal);
    const tools = context.guard(
      Object.fromEntries(Object.keys(toolsOf(this.scripts)).map((name) => [name, { execute }])),
    );

    const traceId = digest(`${threadId}/${runId}`);
    const tag = traceId.slice(0, 8);
    const agent = new Agent({
      voice: (isAgUi ? agUiVoice : aiSdkVoice)({ threadId, runId, traceId, tag, messageId: turn.messageId }),
      turn,
      tag,
      execute: async (call: ScriptCall, { id, input }: ProposedCall) =>
        tools[call.name]?.execute(input, { toolCallId: id, call }),
    });
    return this.#playback.paced(agent.play(script), threadId, signal);
  }

  async #runTool(call: ScriptCall, effect: CarriedOutCall, signal: AbortSignal): Promise<unknown> {
    const { stoppable = true, durationMs = TOOL_MS, error } = call;
    const takeEffect = () => error ?? remember(this.effects, effect);
    if (!stoppable) takeEffect();
    await this.#playback.wait(durationMs, signal);
    if (signal.aborted && (stoppable || error)) throw new ToolCancelled();
    if (signal.aborted) await sleep((Math.min(durationMs, WIND_DOWN_MS) * this.pace) / DEFAULT_PACE_MS);
    if (error) throw new HttpError(500, 'tool_failed', error);
    if (stoppable) takeEffect();
    return call.output;
  }
}

/** A backend that plays scripts in both protocols. It needs no model, key or network. */
export function createScriptedBackend(options: BackendOptions = {}): ScriptedBackend {
  return new Backend(options);
}
