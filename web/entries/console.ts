export { createConsole } from '../dev/console/console.ts';
export {
  type ConsoleViewOptions,
  mountConsole,
  mountEvidence,
  mountInbox,
  mountLatency,
  mountRecovery,
  mountStatus,
  mountTimeline,
} from '../dev/console/mount.ts';
export type { ConsoleStrings } from '../dev/console/strings.ts';
export type * from '../dev/console/types.ts';
export { LogError } from '../dev/devtools/log.ts';
