// A backend inside the page, as a `fetch`. It keeps a run's events, so the run goes on through a disconnect. A stop
// ends the run, and a retry begins another at the step that was left undone.

export interface Agent {
  /** Sends the event, so many milliseconds after the one before. It rejects once the run is stopped. */
  emit(afterMs: number, type: string, fields?: Record<string, unknown>): Promise<void>;
  /** Waits for the operator's decision on the approval that is open. */
  approved(): Promise<boolean>;
  /** Cuts the stream, and refuses so many attempts to rejoin it. */
  disconnect(refusals: number): void;
  /** Keeps the log of a check's latest run. */
  keepLog(check: string, text: string): void;
}

/** A piece of work that a retry does again whole. It gives 'undone' to end the run without having done its work. */
export type Step = (agent: Agent) => Promise<unknown>;

/** One request's work on the script. */
class Run {
  /** By its id, what became of each call. */
  readonly calls = new Map<unknown, object>();
  readonly #events: { bytes: Uint8Array; step: number }[] = [];
  readonly #stop = new AbortController();
  #delivered = 0;
  #stream: ReadableStreamDefaultController<Uint8Array> | undefined;
  #isOver = false;
  #step: number;

  constructor(
    readonly id: string,
    firstStep: number,
    private readonly pace: number,
  ) {
    this.#step = firstStep;
  }

  /** The first step whose end the page has not seen. */
  get stepToRedo(): number {
    return this.#events[this.#delivered]?.step ?? this.#step;
  }

  async play(steps: readonly Step[], agent: Agent): Promise<void> {
    try {
      for (const step of steps.slice(this.#step)) {
        if ((await step(agent)) === 'undone') break;
        this.#step++;
      }
    } catch (error) {
      if (!this.#stop.signal.aborted) throw error;
    }
    this.#end();
  }

  async emit(afterMs: number, type: string, fields: Record<string, unknown> = {}): Promise<void> {
    await new Promise((wake) => setTimeout(wake, afterMs * this.pace));
    this.#stop.signal.throwIfAborted();
    const { correlationId: toolCallId, operation: name, input, outcome, output, error } = fields;
    // A sample tool has its effect only as it finishes, so one that is stopped before then did nothing.
    if (type === 'tool_started') this.calls.set(toolCallId, { toolCallId, name, input, status: 'cancelled' });
    if (type === 'tool_finished') {
      const status = outcome === 'succeeded' ? 'completed' : 'failed';
      this.calls.set(toolCallId, { ...this.calls.get(toolCallId), status, output, error });
    }
    this.#send(type, fields);
  }

  /** Gives false if the run had already ended. */
  stop(): boolean {
    if (this.#isOver) return false;
    this.#stop.abort();
    this.#send('run_cancelled');
    this.#end();
    return true;
  }

  hangUp(): void {
    this.#stream?.close();
    this.#stream = undefined;
  }

  eventsAfter(sequence: number): Response {
    const body = new ReadableStream<Uint8Array>({
      start: (controller) => {
        [this.#stream, this.#delivered] = [controller, sequence];
        this.#deliver();
      },
      cancel: () => {
        this.#stream = undefined;
      },
    });
    return new Response(body, { headers: { 'content-type': 'text/event-stream' } });
  }

  #send(type: string, fields?: object): void {
    const sequence = this.#events.length + 1;
    const event = { type, runId: this.id, sequence, timestamp: new Date().toISOString(), ...fields };
    const bytes = new TextEncoder().encode(`id: ${sequence}\ndata: ${JSON.stringify(event)}\n\n`);
    this.#events.push({ bytes, step: this.#step });
    this.#deliver();
  }

  #end(): void {
    this.#isOver = true;
    this.#deliver();
  }

  #deliver(): void {
    if (!this.#stream) return;
    for (const { bytes } of this.#events.slice(this.#delivered)) this.#stream.enqueue(bytes);
    this.#delivered = this.#events.length;
    if (this.#isOver) this.hangUp();
  }
}

export function scriptedBackend(steps: readonly Step[], pace: number) {
  const checkLogs = new Map<string, string[]>();
  let run: Run | undefined;
  let decide: ((approved: boolean) => void) | undefined;
  let refusals = 0;

  function start(runId: string): Response {
    const started = new Run(runId, run?.stepToRedo ?? 0, pace);
    run = started;
    void started.play(steps, {
      emit: (...event) => started.emit(...event),
      approved: () => new Promise((resolve) => (decide = resolve)),
      disconnect(times) {
        started.hangUp();
        refusals = times;
      },
      keepLog: (check, text) => checkLogs.set(check, [...(checkLogs.get(check) ?? []), text]),
    });
    return started.eventsAfter(0);
  }

  const answer: typeof fetch = async (url, { method = 'GET', headers, body } = {}) => {
    if (method === 'GET') {
      if (refusals-- > 0 || !run) throw new TypeError('The network is down.');
      return run.eventsAfter(Number(new Headers(headers).get('last-event-id')));
    }
    if (url === '/runs/cancel')
      return Response.json({ stopped: run?.stop(), operations: [...(run?.calls.values() ?? [])] });
    const { decision, runId } = JSON.parse(body as string);
    if (!decision) return start(runId);
    decide?.(decision === 'approved');
    return Response.json({});
  };

  return {
    sessionOptions: { url: '/runs', cancel: '/runs/cancel', resume: '/runs/{runId}', fetch: answer },
    logOf: (check: string, attempt = 1) => checkLogs.get(check)?.[attempt - 1],
  };
}
