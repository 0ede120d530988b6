import type { ThreadStrings } from '../thread/strings.ts';

export const chatStrings = {
  conversation: 'Conversation',
  message: 'Message',
  /** In the empty text box. By default it shows `message`. */
  placeholder: '',
  stop: 'Stop',
  jumpToLatest: 'Jump to latest',

  welcomeTitle: 'How can I help?',
  welcomeNote: 'You are talking to an AI assistant. It can be wrong, so check what matters.',
  can: 'It can',
  willNot: 'It will not',
  suggestions: 'Suggestions',

  addToQueue: 'Queue',
  stopAndSend: 'Interrupt',
  queue: 'Queued messages',
  inQueue: 'Queued',
  notSent: 'Not sent',
  sendNow: 'Send now',
  files: (count: number) => `${count} ${count === 1 ? 'file' : 'files'}`,

  attach: 'Attach files',
  uploading: 'Attaching…',
  tooManyFiles: (name: string, limit: number) => `${name} was not attached: the limit is ${limit} per message.`,
  fileTooLarge: (name: string, bytes: number) =>
    `${name} is over the limit of ${Number((bytes / 2 ** 20).toPrecision(3))} MB.`,
  fileNotAccepted: (name: string) => `${name} is not a kind of file that can be attached here.`,
  fileNotKept: (name: string) => `${name} could not be kept when the page was reloaded. Attach it again.`,
  uploadFailed: (name: string, reason: string) => `${name} could not be attached: ${reason}`,

  model: 'Model',
  commands: 'Commands',
  mentions: 'Mentions',
  menuChoices: (count: number) => `${count} to choose from`,

  shellTitle: 'Assistant',
  openChat: 'Open the chat',
  openChatWaiting: 'Open the chat. It is waiting for you',
  closeChat: 'Close the chat',

  announceStart: 'The assistant is working.',
  announceApproval: (tool: string) => `The assistant asks to run ${tool}.`,
  announceInput: (tool: string) => `The assistant needs your answer for ${tool}.`,
  announceUnknown: (tool: string) => `Please check whether ${tool} took effect.`,
  announceStopped: 'The answer was stopped.',
  announceAnswer: (text: string) => `Answer finished. ${text}`,
};

export type ChatStrings = typeof chatStrings & ThreadStrings;
