// Sample runs of a coding agent.
import type { Step } from './backend.ts';
import { checkLog } from './evidence.ts';

const CHECKS = ['lint', 'types', 'unit-tests', 'build'];

let ids = 0;
/** A step that is done again makes new calls, so no id is used twice. */
const freshId = (name: string) => `${name}-${++ids}`;

const call =
  (operation: string, input: object, ms: number, result: object): Step =>
  async ({ emit }) => {
    const correlationId = freshId(operation);
    await emit(120, 'tool_started', { correlationId, operation, input });
    await emit(ms, 'tool_finished', { correlationId, outcome: 'succeeded', ...result });
  };

const phase =
  (name: string, fields?: object): Step =>
  ({ emit }) =>
    emit(150, 'phase_started', { phase: name, ...fields });

const plan = (queuedMs: number, thought: string, paths: string[]): Step[] => [
  async ({ emit }) => {
    await emit(0, 'run_queued');
    await emit(queuedMs, 'phase_started', { phase: 'planning' });
    for (const word of thought.split(/(?<= )/)) await emit(45, 'token', { text: word });
  },
  (agent) =>
    Promise.all(
      paths.map((path, at) => call('read_file', { path }, 400 + 250 * at, { output: { lines: 120 } })(agent)),
    ),
];

const edit = (path: string, artifactRef: string): Step[] => [
  phase('editing'),
  call('apply_patch', { path }, 700, { output: { applied: true } }),
  ({ emit }) => emit(60, 'artifact_created', { artifactRef }),
];

const validate =
  (failing?: string): Step =>
  async (agent) => {
    await phase('validation', { checks: CHECKS })(agent);
    for (const checkRef of CHECKS) {
      const outcome = checkRef === failing ? 'failed' : 'passed';
      await agent.emit(500, 'check_finished', { checkRef, outcome });
      agent.keepLog(checkRef, checkLog(checkRef, outcome));
    }
  };

const complete: Step[] = [
  ({ emit }) => emit(100, 'cost', { inputTokens: 18_400, outputTokens: 2150, usd: 0.087 }),
  ({ emit }) => emit(50, 'run_completed', { checkRefs: CHECKS }),
];

const migrate: Step = async ({ emit, approved }) => {
  const [correlationId, approvalId] = [freshId('migrate'), freshId('approval')];
  const input = { database: 'staging.example.com', migration: '042', authorization: 'Bearer sample-only-1234567890' };
  await emit(100, 'tool_started', { correlationId, operation: 'run_migration', input });
  await emit(0, 'approval_required', {
    ...{ approvalId, correlationId, scope: ['db:staging:write', 'table:orders'] },
    summary: 'Run migration 042 on the staging database?',
    expiresAt: new Date(Date.now() + 5 * 60_000).toISOString(),
  });
  const isApproved = await approved();
  await emit(50, 'approval_resolved', { approvalId, decision: isApproved ? 'approved' : 'denied' });
  if (!isApproved) {
    await emit(200, 'run_cancelled');
    return 'undone';
  }
  await emit(0, 'status', { text: 'Running migration 042' });
  return emit(1200, 'tool_finished', { correlationId, outcome: 'succeeded', output: { applied: 1 } });
};

const needsApproval: Step[] = [
  ...plan(300, 'The orders query scans the whole table, so it needs an index.', ['db/schema.sql', 'src/orders.ts']),
  ...edit('db/migrations/042.sql', 'diff/orders-index'),
  validate(),
  phase('release'),
  migrate,
  ...complete,
];

const retriesACheck: Step[] = [
  ...plan(600, 'Each line is rounded before the sum, which loses cents.', ['src/invoice.ts', 'test/invoice.ts']),
  ...edit('src/invoice.ts', 'diff/rounding-1'),
  validate('unit-tests'),
  ({ emit }) => emit(900, 'status', { text: 'One test fails on half a cent' }),
  ...edit('src/invoice.ts', 'diff/rounding-2'),
  ({ emit }) => emit(0, 'status', { text: 'Running the checks again' }),
  validate(),
  ...complete,
];

const refused = { outcome: 'failed', error: '403 Forbidden from packages.example.com' };
const install = call('install', { name: 'payments-sdk@5' }, 900, refused);
const failsForGood: Step[] = [
  ...plan(900, 'The new major version must be installed first.', ['package.json']),
  phase('installing'),
  ...[install, install, install],
  ({ emit }) => {
    const message = 'This project has no access to payments-sdk 5.';
    return emit(400, 'run_failed', { errorCode: 'access_denied', recoverable: false, message });
  },
];

const losesItsConnection: Step[] = [
  ...plan(450, 'A request that times out should be tried again, with a pause.', ['src/http.ts', 'src/config.ts']),
  ...edit('src/http.ts', 'diff/http-retry'),
  async ({ disconnect }) => disconnect(2),
  validate(),
  ...complete,
];

export const scripts = [
  { id: 'orders-index', title: 'Add an index to orders', steps: needsApproval },
  { id: 'rounding', title: 'Fix invoice rounding', steps: retriesACheck },
  { id: 'upgrade', title: 'Upgrade the payments SDK', steps: failsForGood },
  { id: 'http-retry', title: 'Retry timed-out requests', steps: losesItsConnection },
];
