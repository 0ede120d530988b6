import type { Problem } from './types.ts';

const problems: Record<Problem['code'], string> = {
  full: 'Storage is full, so this is not saved yet. Approvals and page tools wait until it is. Delete a conversation to make room.',
  not_saved: 'This is not saved yet. Approvals and page tools wait until it is.',
  conflict: 'This was changed in another tab, so what you see here is not saved. Reload to go on.',
  unreadable: 'This conversation cannot be opened, and was left as it is.',
  unlisted: 'Saved conversations cannot be read.',
};

export const threadListStrings = {
  threads: 'Conversations',
  newThread: 'New conversation',
  noThreads: 'No conversations yet.',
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
  storageProblem: ({ code, message }: Problem, title?: string) =>
    `${title ? `${title}: ` : ''}${problems[code]}${code === 'full' || code === 'conflict' ? '' : ` ${message}`}`,
};

export type ThreadListStrings = typeof threadListStrings;
