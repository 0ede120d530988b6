import type { Notice } from 'runglass/notifications';
import { NOTES_URL } from '../contract.ts';

const samples = [
  { type: 'reminders', title: 'The legal review is due on 5 March', body: 'From the readiness review.', note: 'n-103' },
  { type: 'suggestions', title: 'Design has $700 of its budget left', body: 'From the budget.', note: 'n-201' },
  { type: 'reminders', title: 'The help pages are not written yet', body: 'From the open risks.', note: 'n-102' },
];

let sent = 0;

export function sampleNotice(): Notice {
  const { note, ...notice } = samples[sent++ % samples.length] as (typeof samples)[number];
  return { ...notice, url: NOTES_URL + note, id: `${Date.now()}-${sent}` };
}
