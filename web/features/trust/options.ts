import type { Message, TextPart } from '../../session/snapshot.ts';
import type { Thresholds } from './assess.ts';

/** What a marker or a chip opens: a source part, or a provider's ranged citation. */
export interface Source {
  id?: string;
  url?: string;
  title?: string;
  filename?: string;
  passage?: string;
}

export const trustStrings = {
  source: 'Source',
  openSource: (label: string, title: string) => `Source ${label}: ${title}`,
  missingSource: 'This answer has no such source',
  unsourced: 'no source',
  unsourcedNote: (count: number) =>
    count === 1 ? '1 statement in this answer has no source.' : `${count} statements in this answer have no source.`,
  hiddenNote: (count: number) =>
    count === 1 ? '1 statement with no source is hidden.' : `${count} statements with no source are hidden.`,
  show: 'Show',
  hide: 'Hide',
  checking: 'The answer shows once it has been checked against its sources.',
  supported: 'Supported',
  partly_supported: 'Partly supported',
  no_source: 'No source',
  abstained: 'No answer',
  abstainedReason: 'The assistant did not find enough to answer.',
  nextStep: 'What you can do:',
  usualNextStep: 'Add detail to your question, or ask someone who knows.',
  quotedPassage: 'The cited passage is highlighted.',
  closestPassage: 'The closest passage is highlighted. Check that it says the same.',
  noPassage: 'No passage in this source matches.',
  noText: 'The text of this source is not available.',
  loading: 'Loading…',
  openOriginal: 'Open the original',
  close: 'Close',
};

export type TrustStrings = typeof trustStrings;

export interface TrustOptions {
  /** What becomes of sentences with no source, in an answer that has sources. `mark` by default. */
  unsourced?: 'mark' | 'hide' | 'note';
  /** Shows a support level below each answer. Turn it on once `runglass calibrate` says that the levels track. */
  levels?: boolean;
  thresholds?: Thresholds;
  /**
   * Whether a text should rest on sources, as all do by default. One that need not, such as "The email was sent", gets no
   * marks and does not count towards the level.
   */
  needsSources?(text: TextPart, message: Message): boolean;
  /**
   * Gives the full text of one of the page's own sources, which then opens in a dialog. For any other source, return
   * undefined and not a promise.
   */
  read?(source: Source): string | Promise<string> | undefined;
  strings?: Partial<TrustStrings>;
}

export type Settings = Omit<TrustOptions, 'strings'> & { strings: TrustStrings };
