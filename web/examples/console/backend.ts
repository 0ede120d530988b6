// A backend inside the page, as a `fetch`. It keeps a run's events, so the run goes on through a disconnect.

export interface Agent {
  /** Sends the event, so many milliseconds after the one before. */
  emit(afterMs: number, type: string, fields?: object): Promise<void>;
  /** Waits for the operator's decision on the approval that is open. */
  approved(): Promise<boolean>;
  /** Cuts the stream, and refuses so many attempts to rejoin it. */
  disconnect(refusals: number): void;
}

export function scriptedRun(runId: string, play: (agent: Agent) => Promise<void>, pace: number): typeof fetch {
  const sent: Uint8Array[] = [];
  let stream: ReadableStreamDefaultController<Uint8Array> | undefined;
  let decide: ((approved: boolean) => void) | undefined;
  let refusals = 0;
  let state: 'new' | 'playing' | 'over' = 'new';

  const agent: Agent = {
    async emit(afterMs, type, fields) {
      await new Promise((wake) => setTimeout(wake, afterMs * pace));
      const sequence = sent.length + 1;
      const event = { type, runId, sequence, timestamp: new Date().toISOString(), ...fields };
      const bytes = new TextEncoder().encode(`id: ${sequence}\ndata: ${JSON.stringify(event)}\n\n`);
      sent.push(bytes);
      stream?.enqueue(bytes);
    },
    approved: () => new Promise((resolve) => (decide = resolve)),
    disconnect(times) {
      stream?.close();
      stream = undefined;
      refusals = times;
    },
  };

  function eventsAfter(sequence: number): Response {
    const body = new ReadableStream<Uint8Array>({
      start(controller) {
        for (const event of sent.slice(sequence)) controller.enqueue(event);
        if (state === 'over') controller.close();
        else stream = controller;
      },
      cancel() {
        stream = undefined;
      },
    });
    return new Response(body, { headers: { 'content-type': 'text/event-stream' } });
  }

  async function start(): Promise<void> {
    state = 'playing';
    await play(agent);
    state = 'over';
    stream?.close();
  }

  return async (_url, { method = 'GET', headers, body } = {}) => {
    if (method === 'GET') {
      if (refusals-- > 0) throw new TypeError('The network is down.');
      return eventsAfter(Number(new Headers(headers).get('last-event-id')));
    }
    const { decision } = JSON.parse(body as string);
    if (decision) {
      decide?.(decision === 'approved');
      return Response.json({});
    }
    if (state !== 'new') return new Response('A script plays once. Press Start over.', { status: 410 });
    void start();
    return eventsAfter(0);
  };
}
