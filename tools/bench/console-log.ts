// A seeded coding run in the native protocol, with parallel tools, retries, approvals and checks.
import { randomFrom } from './text.ts';

export type NativeEvent = { type: string; sequence: number; timestamp: string } & Record<string, unknown>;

export function dice(seed: number): (sides: number) => number {
  const random = randomFrom(seed);
  return (sides) => Math.floor(random() * sides);
}

/** At least `size` events, of which about half are tokens. */
export function codingRun(seed: number, size: number, runId = `run-${seed}`): NativeEvent[] {
  const roll = dice(seed);
  const events: NativeEvent[] = [];
  let now = Date.UTC(2026, 0, 1);
  function emit(type: string, fields: object = {}): void {
    now += roll(400);
    events.push({ type, runId, sequence: events.length + 1, timestamp: new Date(now).toISOString(), ...fields });
  }

  emit('run_queued');
  for (let round = 0; events.length < size; round++) {
    emit('phase_started', { phase: 'editing' });
    for (let left = 4 + roll(16); left > 0; left--) emit('token', { text: `word${roll(1000)} ` });
    const open = Array.from({ length: 1 + roll(4) }, (_, index) => `call-${round}-${index}`);
    for (const correlationId of open) {
      emit('tool_started', { correlationId, operation: 'read_file', input: { path: `src/file-${roll(50)}.ts` } });
    }
    if (roll(8) === 0) {
      emit('approval_required', { approvalId: `ask-${round}`, scope: ['repo:write'] });
      emit('approval_resolved', { approvalId: `ask-${round}`, decision: roll(2) ? 'approved' : 'denied' });
    }
    while (open.length > 0) {
      const [correlationId] = open.splice(roll(open.length), 1);
      emit('tool_finished', { correlationId, outcome: roll(6) ? 'succeeded' : 'failed', output: { lines: roll(500) } });
    }
    emit('artifact_created', { artifactRef: `diff/${round}` });
    emit('phase_started', { phase: 'validation', checks: ['lint', 'tests'] });
    emit('check_finished', { checkRef: 'lint', outcome: 'passed' });
    emit('check_finished', { checkRef: 'tests', outcome: roll(3) ? 'passed' : 'failed' });
  }
  emit('run_completed', { checkRefs: ['lint', 'tests'] });
  return events;
}

export const ndjson = (events: readonly object[]) => events.map((event) => `${JSON.stringify(event)}\n`).join('');
