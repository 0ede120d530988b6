// Reads a request clause by clause. One clause that no rule understands leaves the whole chart as it is.
import { fieldRules } from './field-rules.ts';
import { partRules } from './part-rules.ts';
import { isAlong, type Plan } from './plan.ts';
import { type Change, COLOR, plain, Refusal, type Situation } from './words.ts';

const VERB =
  'make|change|switch|turn|convert|set|use|show|draw|plot|chart|graph|create|give|display|visuali[sz]e|compare|try|build|colou?r|paint';
const OPENING = new RegExp(`^(?:(?:${VERB})(?: |$))?`);
const FILLER =
  /^(?:(?:an? )?(?:it|this|that|them|chart|graph|plot)(?: of)?(?: |$))*(?:(?:back|to|into|as|in) )*(?:an? )?/;
const CLAUSE_END = /[.,;]\s+(?:and |then )*|\s(?:and|then|but|with)\s(?:then )?/gi;
const TITLE_VERB = '(?:please,? |(?:can|could) you )*(?:(?:change|set|make|rename|update|add|give it) )?(?:the |an? )?';
const TITLE_NAME = "(?:([xy])[ -]axis(?: title| label)?|(?:chart(?:'s)? )?title)";
const TITLE_LINK = `(?: (?:to say|to be|to|should be|say|as|of|it)\\b|:|(?= ["“']))`;
const TITLE = new RegExp(
  `^${TITLE_VERB}${TITLE_NAME}${TITLE_LINK} ?(.+)$|^(?:call|name|title|rename) (?:it|the chart)(?: to)? (.+)$`,
  'is',
);
const ANOTHER_CLAUSE = new RegExp(`(?:[.,;]| and| then) (?:${VERB}|remove|hide|sort|add) `, 'i');
/** Words for how a title should look, and not for what it should say. */
const LOOK = new RegExp(
  `^(${COLOR}|(bigg|larg|small|long|short|bold)(er)?|italics?|cent(e?re?d?)|(upper|lower) ?case)\\W*$`,
  'i',
);
const CLAUSES_MAX = 6;
const REQUEST_CHARACTERS = 400;

/** A title keeps its capitals and punctuation, so it is read from the words as they were typed. */
function title(text: string, { plan }: Situation): Change | undefined {
  const match = TITLE.exec(text.trim());
  const words = match?.[2] ?? match?.[3];
  if (!words) return undefined;
  const quoted = /^["“'‘](.+)["”'’][.?]?$/s.exec(words)?.[1];
  if (!quoted && (ANOTHER_CLAUSE.test(words) || LOOK.test(words))) return undefined;
  const wanted = quoted ?? words.replace(/(,? please)?[.?]?$/i, '');
  const axis = match?.[1]?.toLowerCase();
  if (!axis)
    return {
      set: { title: wanted, hidden: plan.hidden.filter((part) => part !== 'title') },
      said: `The title is now “${wanted}”.`,
    };
  // "Change the x axis to Region" or "to a log scale" asks for more than a name.
  if (!/axis (title|label)|^\W*rename/i.test(text)) return undefined;
  return {
    set: { [isAlong(axis, plan) ? 'xTitle' : 'yTitle']: wanted },
    said: `The ${axis} axis is now called “${wanted}”.`,
  };
}

function clause(text: string, situation: Situation): Change | undefined {
  const words = plain(text.replace(/\balso (plot|show|draw)\b/i, 'add'))
    .replace(/^colou?r by /, 'coloured by ')
    .replace(/^(split|group|break) (it )?(down )?by /, 'split by ');
  const afterVerb = words.replace(OPENING, '');
  const readings = new Set([words, afterVerb, afterVerb.replace(FILLER, '')]);
  let change = title(text, situation);
  for (const reading of readings) for (const rule of [...partRules, ...fieldRules]) change ??= rule(reading, situation);
  return change;
}

function changesIn(text: string, situation: Situation, clausesLeft: number): Change[] | undefined {
  const whole = clause(text, situation);
  if (whole || clausesLeft === 1) return whole && [whole];
  for (const { index, 0: gap } of text.matchAll(CLAUSE_END)) {
    const first = clause(text.slice(0, index), situation);
    const next = first && { ...situation, plan: { ...situation.plan, ...first.set } };
    const rest = next && changesIn(text.slice(index + gap.length), next, clausesLeft - 1);
    if (first && rest) return [first, ...rest];
  }
  return undefined;
}

/** Each clause's sentence must still be true once the later clauses have had their way. */
function assertNoneUndone(changes: Change[], plan: Plan): void {
  const isUndone = ([key, value]: [string, unknown]) =>
    value !== undefined && typeof value !== 'object' && plan[key as keyof Plan] !== value;
  if (changes.some(({ said, set }) => said && Object.entries(set).some(isUndone)))
    throw new Refusal('One part of that request would undo another. Ask for one at a time.');
}

/** Gives nothing if the request is not understood, and throws a `Refusal` if it cannot be done. */
export function understand(text: string, situation: Situation): { plan: Plan; changes: Change[] } | undefined {
  const changes = text.length > REQUEST_CHARACTERS ? undefined : changesIn(text, situation, CLAUSES_MAX);
  if (!changes) return undefined;
  const plan = Object.assign({}, situation.plan, ...changes.map(({ set }) => set));
  assertNoneUndone(changes, plan);
  return { changes, plan };
}

const MOCK = '(?:mock|made.up|fake|dummy)(?: \\w+)?? data|(?:sample|demo|example) data|mock';
const FILE =
  '(?:my|the|uploaded|real)(?: own| uploaded| real)? (?:file|csv(?: file)?|upload)|(?:my(?: own)?|real) data';
const NEGATION =
  "(?:\\b(?:not|no|instead of|rather than|without|stop using|remove|drop|delete|get rid of|(?:don['’]?t|do not|never) (?:use|want|plot)) (?:the |any |some )?)";
const SOURCE = new RegExp(
  `(?:,? ?\\b(?:from|with|using|of|in|on) )?(${NEGATION})?(?:\\bsome |\\bthe )?\\b(?:(${MOCK})|${FILE})\\b`,
  'gi',
);
const QUESTION = /^\W*(what|why|how|where|which|is|are|was|does|did)\b/i;

/** Which data the request names, and its other words. "Not mock data" names the file. */
export function sourceIn(text: string): { source?: 'mock' | 'file'; rest: string } {
  const mentions = [...text.matchAll(SOURCE)];
  const [, negation, mock] = mentions.find((mention) => !mention[1]) ?? mentions[0] ?? [];
  if (mentions.length === 0 || QUESTION.test(text)) return { rest: text };
  const rest = text.replace(SOURCE, ' ').replace(/^\s*(go back to|switch( back)? to|load|use)\b/i, 'plot');
  return {
    source: Boolean(mock) === !negation ? 'mock' : 'file',
    rest: rest.replace(/\s+/g, ' ').replace(/^[ ,]+/, ''),
  };
}
