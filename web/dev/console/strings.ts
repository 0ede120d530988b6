import { outOfView } from '../../views/dom/thread/strings.ts';
import type { Acceptance, Latency, Recovery, Status } from './types.ts';

const count = (amount: number, noun: string) => `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;

function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${Number((ms / 1000).toFixed(1))} s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export const consoleStrings = {
  duration,
  time: (instant: number) => new Date(instant).toTimeString().slice(0, 8),

  runs: 'Runs',
  noRuns: 'No runs yet.',
  inbox: 'Approvals',
  emptyInbox: 'Nothing waits for you.',
  otherWaits: (runs: number) => `None, but ${count(runs, 'run')} ${runs === 1 ? 'needs' : 'need'} you.`,
  status: 'Status',
  steps: 'Steps',
  timeline: 'Timeline',
  latency: 'Latency',
  recovery: 'Connection',
  evidence: 'Checks and artifacts',
  exportLog: 'Export log',
  removeLog: 'Close log',
  recording: 'This is a recorded log. It shows how the run stood at its end, and takes no actions.',
  logCut: 'The log has passed its size limit, so an export ends early.',

  tool: 'Tool',
  outOfView,
  cutNote: 'These arguments are too long to show in full here. Approve the call in its conversation.',

  phase: 'Phase',
  blocker: 'Blocked by',
  lastArtifact: 'Last artifact',
  acceptance: 'Checks',
  next: 'Next',
  nothing: 'Nothing',
  notReported: 'None reported',
  recoverable: 'Recoverable failure',
  terminal: 'Terminal failure',
  stopRequested: 'The server has been asked to stop.',
  stopConfirmed: 'The stop is confirmed.',
  stopUnconfirmed: 'The server has not confirmed the stop.',
  repetition: (name: string, times: number) => `No progress: ${name} failed ${times} times with the same input`,
  milestones: ({ finished, total }: Acceptance) => `${finished} of ${count(total, 'check')} finished`,
  failedChecks: (names: string[]) => `Failed: ${names.join(', ')}`,
  failedEarlier: (names: string[]) => `Failed earlier: ${names.join(', ')}`,
  attempt: (attempt: number) => `run ${attempt}`,
  blockers: {
    approval: (name: string) => `Approval of ${name}`,
    input: (name: string) => `An answer to ${name}`,
    outcome: (name: string) => `The unknown outcome of ${name}`,
    expired: (name: string) => `The expired request for ${name}`,
    connection: () => 'The connection',
  },
  nextSteps: {
    decide: 'Approve or deny the request.',
    answer: 'Answer in the conversation.',
    resume: 'Reconnect. The run may still be going, and nothing is repeated.',
    checkOutcome: 'Check whether the call took effect, and say what you found.',
    stop: 'The request can no longer be answered. Stop the run, and retry if it should ask again.',
    retry: 'Retry. It goes on from what is already done.',
    startOver: 'A retry cannot help. Fix the cause, then start a new run.',
    wait: 'Nothing is needed from you.',
    none: 'Nothing is left to do.',
  },
  afterStop: 'Nothing, unless the run should go on. Retry takes it up from what is already done.',
  afterDenial: 'Nothing. Its request was denied, and Retry lets it ask again.',
  actions: {
    resume: 'Reconnect',
    approve: 'Approve',
    reject: 'Deny',
    respond: 'Answer',
    resolveOutcome: 'Record an outcome',
    retry: 'Retry',
    stop: 'Stop',
  },
  outcomes: { completed: 'It happened', cancelled: 'It did not happen' },
  /** Labels, keyed by the status of a run, a call, a check, a step, an approval or the connection. */
  states: {
    idle: 'Idle',
    queued: 'Queued',
    waiting: 'Requested',
    streaming: 'Working',
    running_tool: 'Running a tool',
    awaiting_approval: 'Needs approval',
    awaiting_input: 'Needs an answer',
    validating: 'Validating',
    done: 'Done',
    interrupted: 'Stopped',
    error: 'Failed',
    input_streaming: 'Preparing',
    running: 'Running',
    cancelling: 'Outcome unknown',
    completed: 'Completed',
    failed: 'Failed',
    cancelled: 'Cancelled',
    rejected: 'Denied',
    pending: 'Pending',
    passed: 'Passed',
    missing: 'Missing',
    active: 'Active',
    finished: 'Finished',
    unfinished: 'Unfinished',
    approved: 'Approved',
    denied: 'Denied',
    answered: 'Answered',
    withdrawn: 'Withdrawn',
    unseen: 'Unseen',
    seen: 'Seen',
    parked: 'Parked',
    expired: 'Expired',
    live: 'Live',
    stale: 'Stale',
    gap: 'Events missing',
    reconnecting: 'Reconnecting',
    lost: 'Connection lost',
    recorded: 'Recorded',
  } as Record<string, string>,

  scope: 'Scope',
  decision: 'Decision',
  input: 'Input',
  output: 'Output',
  changes: 'Changes',
  waited: (ms: number) => `Waited ${ms < 1000 ? '0 s' : duration(Math.floor(ms / 1000) * 1000)}`,
  expires: (time: string) => `Expires at ${time}`,
  expiredNote: 'It has expired, and can no longer be approved.',

  kinds: {
    run: 'Run',
    phase: 'Phase',
    call: 'Tool',
    artifact: 'Artifact',
    check: 'Check',
    note: 'Note',
    connection: 'Stream',
    problem: 'Problem',
  },
  allTransitions: 'Every transition',
  retries: (row: number) => `retries #${row}`,
  retriedBy: (row: number) => `retried by #${row}`,
  repeats: (times: number) => `same failure ×${times}`,
  reported: 'Duration, as reported',

  spans: {
    queue: 'Queue',
    model: 'Model',
    tools: 'Tools',
    person: 'Waiting for a person',
    validation: 'Validation',
    unobserved: 'Unobserved',
  },
  elapsed: 'Elapsed',
  firstToken: 'First token',
  waterfall: 'Waterfall',
  untimed: 'Nothing has been timed.',
  clockNote: ({ clock, omittedSpans, unmeasuredSpans }: Latency) =>
    `By the ${clock === 'server' ? 'server' : 'browser'}’s clock, up to the latest event.` +
    (unmeasuredSpans ? ` Not counted: ${count(unmeasuredSpans, 'span')} with no observed end.` : '') +
    (omittedSpans ? ` Counted, not drawn: ${count(omittedSpans, 'shorter span')}.` : ''),

  lastAccepted: 'Last accepted',
  accepted: ({ lastSequence, events }: Recovery) =>
    lastSequence ? `Sequence ${lastSequence}` : count(events, 'event'),
  lastHeard: 'Last event',
  gap: 'Gap',
  noGap: 'None seen',
  missingEvents: ({ from, to, held }: NonNullable<Recovery['gap']>) =>
    `${from === to ? from : `${from} to ${to}`} missing, ${count(held, 'event')} held`,
  permitted: 'Permitted',
  staleNote: 'What shows here may be out of date.',

  loading: 'Loading…',
  loadFailed: (reason: string) => `It could not be loaded. ${reason}`,
  emptyEvidence: 'It is empty.',
  omittedLines: (amount: number) => `${count(amount, 'line')} not shown`,
};

export type ConsoleStrings = typeof consoleStrings;

export const isOutOfTouch = ({ connection }: Pick<Status, 'connection'>) =>
  connection !== 'idle' && connection !== 'live';

/** The state to show. While the connection is in trouble, the run's last known status may be out of date. */
export function stateOf(run: Status): string {
  if (isOutOfTouch(run)) return run.connection;
  return run.blocker?.type === 'expired' ? 'expired' : run.status;
}

export const hasEnded = ({ status }: Status) => status === 'done' || status === 'interrupted' || status === 'error';

/** Whether the run cannot go on until the operator does something. */
export const needsOperator = ({ next }: Status) =>
  ['decide', 'answer', 'resume', 'checkOutcome', 'stop'].includes(next);

/** A run in one line. */
export const headline = (run: Status, strings: ConsoleStrings) =>
  [strings.states[stateOf(run)], run.failure?.message].filter(Boolean).join(': ');
