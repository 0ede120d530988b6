import type { Notice } from 'runglass/notifications';

const samples = [
  { type: 'reminders', title: 'The legal review is due on 5 March', body: 'From your note on launch readiness.' },
  { type: 'suggestions', title: 'Two notes disagree on the launch date', body: 'One says 12 March, and one 14 March.' },
  { type: 'reminders', title: 'Your weekly update is still a draft', body: 'You usually send it on Friday.' },
];

let sent = 0;

export const sampleNotice = (): Notice =>
  ({ ...samples[sent++ % samples.length], id: `${Date.now()}-${sent}` }) as Notice;
