// Sample runs of a coding agent.
import type { Agent } from './backend.ts';

const CHECKS = ['lint', 'types', 'unit-tests', 'build'];

async function call({ emit }: Agent, id: string, operation: string, input: object, ms: number, result: object = {}) {
  await emit(120, 'tool_started', { correlationId: id, operation, input });
  await emit(ms, 'tool_finished', { correlationId: id, outcome: 'succeeded', ...result });
}

async function plan(agent: Agent, queuedMs: number, thought: string, paths: string[]): Promise<void> {
  await agent.emit(0, 'run_queued');
  await agent.emit(queuedMs, 'phase_started', { phase: 'planning' });
  for (const word of thought.split(/(?<= )/)) await agent.emit(45, 'token', { text: word });
  const output = { lines: 120 };
  await Promise.all(
    paths.map((path, at) => call(agent, `read-${at}`, 'read_file', { path }, 400 + 250 * at, { output })),
  );
}

async function edit(agent: Agent, id: string, path: string, artifactRef: string): Promise<void> {
  await agent.emit(150, 'phase_started', { phase: 'editing' });
  await call(agent, id, 'apply_patch', { path }, 700, { output: { applied: true } });
  await agent.emit(60, 'artifact_created', { artifactRef });
}

async function validate({ emit }: Agent, failing?: string): Promise<void> {
  await emit(150, 'phase_started', { phase: 'validation', checks: CHECKS });
  for (const checkRef of CHECKS)
    await emit(500, 'check_finished', { checkRef, outcome: checkRef === failing ? 'failed' : 'passed' });
}

async function complete({ emit }: Agent): Promise<void> {
  await emit(100, 'cost', { inputTokens: 18_400, outputTokens: 2150, usd: 0.087 });
  await emit(50, 'run_completed', { checkRefs: CHECKS });
}

async function needsApproval(agent: Agent): Promise<void> {
  await plan(agent, 300, 'The orders query scans the whole table, so it needs an index.', [
    'db/schema.sql',
    'src/orders.ts',
  ]);
  await edit(agent, 'patch', 'db/migrations/042.sql', 'diff/orders-index');
  await validate(agent);
  await agent.emit(150, 'phase_started', { phase: 'release' });
  const input = { database: 'staging.example.com', migration: '042', authorization: 'Bearer sample-only-1234567890' };
  await agent.emit(100, 'tool_started', { correlationId: 'migrate', operation: 'run_migration', input });
  await agent.emit(0, 'approval_required', {
    ...{ approvalId: 'a1', correlationId: 'migrate', scope: ['db:staging:write', 'table:orders'] },
    summary: 'Run migration 042 on the staging database?',
    expiresAt: new Date(Date.now() + 5 * 60_000).toISOString(),
  });
  const approved = await agent.approved();
  await agent.emit(50, 'approval_resolved', { approvalId: 'a1', decision: approved ? 'approved' : 'denied' });
  if (!approved) return agent.emit(200, 'run_cancelled');
  await agent.emit(1200, 'tool_finished', { correlationId: 'migrate', outcome: 'succeeded', output: { applied: 1 } });
  await complete(agent);
}

async function retriesACheck(agent: Agent): Promise<void> {
  await plan(agent, 600, 'Each line is rounded before the sum, which loses cents.', [
    'src/invoice.ts',
    'test/invoice.ts',
  ]);
  await edit(agent, 'patch-1', 'src/invoice.ts', 'diff/rounding-1');
  await validate(agent, 'unit-tests');
  await agent.emit(900, 'status', { text: 'One test fails on half a cent' });
  await edit(agent, 'patch-2', 'src/invoice.ts', 'diff/rounding-2');
  await validate(agent);
  await complete(agent);
}

async function failsForGood(agent: Agent): Promise<void> {
  await plan(agent, 900, 'The new major version must be installed first.', ['package.json']);
  await agent.emit(150, 'phase_started', { phase: 'installing' });
  const refused = { outcome: 'failed', error: '403 Forbidden from packages.example.com' };
  for (const attempt of [1, 2, 3])
    await call(agent, `install-${attempt}`, 'install', { name: 'payments-sdk@5' }, 900, refused);
  const message = 'This project has no access to payments-sdk 5.';
  await agent.emit(400, 'run_failed', { errorCode: 'access_denied', recoverable: false, message });
}

async function losesItsConnection(agent: Agent): Promise<void> {
  await plan(agent, 450, 'A request that times out should be tried again, with a pause.', [
    'src/http.ts',
    'src/config.ts',
  ]);
  await edit(agent, 'patch', 'src/http.ts', 'diff/http-retry');
  agent.disconnect(2);
  await validate(agent);
  await complete(agent);
}

export const scripts = [
  { id: 'orders-index', title: 'Add an index to orders', play: needsApproval },
  { id: 'rounding', title: 'Fix invoice rounding', play: retriesACheck },
  { id: 'upgrade', title: 'Upgrade the payments SDK', play: failsForGood },
  { id: 'http-retry', title: 'Retry timed-out requests', play: losesItsConnection },
];
