// What a search looks at, and how it reads words. Every store and the page use the same.

const WORD_LENGTH_MAX = 40;
const QUERY_WORDS_MAX = 16;
/** Scripts that are written without spaces have a word in each character. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

/** Each once, in lower case and without accents. */
export function wordsOf(text: string): string[] {
  const plain = text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize()
    .toLowerCase();
  const words = plain.replace(UNSPACED, ' $& ').match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  const shortened = (word: string) => [...word].slice(0, WORD_LENGTH_MAX).join('');
  return [...new Set(words.map((word) => (word.length > WORD_LENGTH_MAX ? shortened(word) : word)))];
}

export const queryOf = (text: string): string[] => wordsOf(text).slice(0, QUERY_WORDS_MAX);

/** Whether each word of the query begins a word in one of the texts. */
export function matches(query: string[], texts: Iterable<string>): boolean {
  const words = ` ${wordsOf([...texts].join(' ')).join(' ')}`;
  return query.every((word) => words.includes(` ${word}`));
}

interface StoredNode {
  key: number;
  type?: string;
  removed?: boolean;
  fields?: { context?: string };
  text?: string;
  more?: string;
}

/** The text that people and the agent wrote on any branch, by the key of its part. */
export class Passages extends Map<number, string> {
  /** Takes a thread's next stored entry, and gives the keys whose text it changed. */
  take(entry: string): number[] {
    const nodes: StoredNode[] = JSON.parse(entry).nodes ?? [];
    return nodes.flatMap(({ key, type, removed, fields, text, more = '' }) => {
      const before = this.get(key);
      if (before === undefined && (type !== 'text' || fields?.context !== undefined)) return [];
      const after = removed ? '' : (text ?? before ?? '') + more;
      this.set(key, after);
      return after === (before ?? '') ? [] : [key];
    });
  }
}
