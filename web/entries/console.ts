export { createConsole } from '../console/console.ts';
export {
  type ConsoleViewOptions,
  mountConsole,
  mountEvidence,
  mountInbox,
  mountLatency,
  mountRecovery,
  mountStatus,
  mountTimeline,
} from '../console/mount.ts';
export type { ConsoleStrings } from '../console/strings.ts';
export type * from '../console/types.ts';
export { LogError } from '../devtools/log.ts';
