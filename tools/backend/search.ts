// Keyword search in English over a few texts, for the sample agents.
const FILLER = new Set(
  `a about after all also am an and any anything are as at be been before but by can could did do does doing find for from
  get give go had happen happened happens has have how i if in into is it its just know let look make many me much my no not note notes of
  on or our out please s say says search should show so some summarise summarize summary t tell than that the their them
  then there these they this to up us was we were what when where which who why will with would you your`.split(/\s+/),
);
/** A broad search takes two words for the same if this many letters at their start are. */
const BROAD_LETTERS = 4;

/** The words that say what a text is about. */
export const keywordsOf = (text: string): string[] =>
  (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !FILLER.has(word));

const stemOf = (word: string) =>
  word
    .replace(/(?<=..)(iness|ie[sd])$/, 'y')
    .replace(/(?<=...)(e?s|ed|ing|er|e)$/, '')
    .replace(/(.)\1$/, '$1');

export const termsOf = (text: string): string[] => keywordsOf(text).map(stemOf);

/** The chat's button under a search that found nothing sends "Try a broader search". */
export const asksForBroader = (text: string): boolean => /\bbroader search\b/i.test(text);

export interface SearchOptions {
  /** The share of the query's words that a text must have. */
  share?: number;
  /** One word is enough, and it need only begin alike. */
  broad?: boolean;
}

/** The items that have the most of the query's words, the best first by BM25. One that scores under half of the best is left out. */
export function search<Item>(
  items: readonly Item[],
  textOf: (item: Item) => string,
  query: string,
  { share = 0.5, broad = false }: SearchOptions = {},
): Item[] {
  const read = (text: string) => termsOf(text).map((term) => (broad ? term.slice(0, BROAD_LETTERS) : term));
  const documents = items.map((item) => ({ item, terms: read(textOf(item)) }));
  const usualLength = documents.flatMap(({ terms }) => terms).length / documents.length;
  function weight(term: string, terms: string[]): number {
    const times = terms.filter((other) => other === term).length;
    const holders = documents.filter((document) => document.terms.includes(term)).length;
    const rarity = Math.log(1 + (documents.length - holders + 0.5) / (holders + 0.5));
    return (rarity * times * 2.2) / (times + 1.2 * (0.25 + (0.75 * terms.length) / usualLength));
  }
  const asked = [...new Set(read(query))];
  const countIn = ({ terms }: { terms: string[] }) => asked.filter((term) => terms.includes(term)).length;
  const needed = broad ? 1 : Math.max(1, asked.length * share, ...documents.map(countIn));
  const matches = documents
    .filter((document) => countIn(document) >= needed)
    .map(({ item, terms }) => ({ item, score: asked.reduce((sum, term) => sum + weight(term, terms), 0) }))
    .sort((a, b) => b.score - a.score);
  return matches.filter(({ score }) => score * 2 > (matches[0]?.score ?? 0)).map(({ item }) => item);
}
