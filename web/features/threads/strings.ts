import { threadStrings } from '../../views/dom/thread/strings.ts';
import type { Problem } from './types.ts';

export type ProblemTexts = Record<Problem['code'] | 'overtaken', string>;

const problems: ProblemTexts = {
  full: 'Storage is full, so this is not saved yet. Approvals and page tools wait until it is. Delete a conversation to make room.',
  not_saved: 'This is not saved yet. Approvals and page tools wait until it is.',
  conflict: 'This was changed in another tab, so what you see here is not saved. Reload to go on.',
  unreadable: 'This conversation cannot be opened, and was left as it is.',
  unlisted: 'Saved conversations cannot be read.',
  offline: 'The server cannot be reached. What you send is kept, and goes once it can.',
  signed_out: 'You are signed out. What you send is kept, and goes once you have signed in again.',
  behind: 'The server has lost the end of this conversation. Reload to go on.',
  refused: 'That was not done.',
  overtaken: 'Another device may have acted first.',
};

/** Their sentence says all that the user needs. */
const SELF_EXPLAINING: Problem['code'][] = ['full', 'conflict', 'offline', 'signed_out', 'behind'];

/** The core's reasons name actions and ids, and are for the diagnostics. So is a fault in the page's own code. */
function reasonForUser(texts: ProblemTexts, { code, message }: Problem): string {
  if (SELF_EXPLAINING.includes(code) || message.startsWith("The page's `body` failed")) return '';
  return message.startsWith('Nothing was done on ') ? texts.overtaken : message;
}

export const problemText = (texts: ProblemTexts, problem: Problem, title?: string): string =>
  `${title ? `${title}: ` : ''}${texts[problem.code]} ${reasonForUser(texts, problem)}`.trimEnd();

/** The time for today, and the day for an earlier date. `withTime` tells apart threads that have one title. */
export function shortDate(locale: string | undefined, date: Date, withTime?: boolean): string {
  const now = new Date();
  const time = { hour: 'numeric', minute: '2-digit' } as const;
  if (date.toDateString() === now.toDateString()) return date.toLocaleTimeString(locale, time);
  const year = date.getFullYear() === now.getFullYear() ? undefined : 'numeric';
  return date.toLocaleString(locale, { month: 'short', day: 'numeric', year, ...(withTime && time) });
}

export const threadListStrings = {
  threads: 'Conversations',
  newThread: 'New conversation',
  noThreads: 'No conversations yet.',
  searchThreads: 'Search conversations',
  noThreadsFound: 'Nothing found.',
  moreThreads: 'Show more',
  threadDate: (date: Date, withTime?: boolean) => shortDate(undefined, date, withTime),
  untitledThread: 'Untitled',
  threadWorking: 'Working',
  threadWaiting: 'Waiting for you',
  threadFailed: 'Failed',
  threadTitle: 'Title',
  renameThread: (title: string) => `Rename ${title}`,
  saveTitle: 'Save',
  exportThread: (title: string) => `Export ${title}`,
  importThread: 'Import a conversation',
  deleteThread: (title: string) => `Delete ${title}`,
  askDeleteThread: (title: string) => `Delete “${title}” for good?`,
  confirmDeleteThread: 'Delete',
  cancelThreadChange: 'Cancel',
  threadImportFailed: (fileName: string, reason: string) => `${fileName} was not imported. ${reason}`,
  threadChangeFailed: (reason: string) => `That did not work. ${reason}`,
  errorNetwork: threadStrings.errorNetwork,
  storageProblem: (problem: Problem, title?: string) => problemText(problems, problem, title),
};

export type ThreadListStrings = typeof threadListStrings;
