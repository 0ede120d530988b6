// Requests about the parts of a chart: removing them, bringing them back, and their colours.

import { canShowValues, isHistogram, listed } from './chart-spec.ts';
import type { Selection } from './history.ts';
import { aggregateOf, rolesOf, type Test } from './plan.ts';
import { type Change, COLOR, COLORS, each, named, Refusal, type Rule, type Situation } from './words.ts';

const GUIDE = /^(legend|title|[xy] axis)$/;
const POINTING =
  /^(?:(?:this|that|these|those|selected)(?: (?:two|three))?(?: (?:one|bar|line|area|slice|point|part|serie)s?)?|it|them|selection)$/;
const MARKS =
  /^(?:all )?(?:(?:bar|column|line|area|point|dot|slice)s?(?: colou?rs?)?|colou?rs?(?: of (?:bar|line)s?)?)?$/;
const VALUES = /^(values?|numbers|(data |value )?labels)( (on|to|above) (bars|points|lines?|chart))?$/;
const GRID = /^grid ?(lines)?$/;

const guideNamed = (words: string) =>
  GUIDE.exec(words.replace(/^key$/, 'legend').replace(/^(chart|this|that) /, ''))?.[1];

/** The test for a name on the axis, as `x`, or in the legend, as `series`. */
function testFor(field: string, value: Test['value'], { plan, data }: Situation): Test {
  const column = rolesOf(plan, data)[field as 'x' | 'series'];
  return { column, value, period: column === plan.x ? plan.period : undefined };
}

function labelNamed(words: string, situation: Situation): (Test & { field: string }) | undefined {
  const all = Object.entries(situation.labels).flatMap(([field, names]) => names.map((name) => ({ field, name })));
  const find = (text: string) => named(text, all, ({ name }) => name);
  const label = find(words) ?? find(words.replace(/ (bars?|line|area|slice|series|points)$/, ''));
  return label && { field: label.field, ...testFor(label.field, label.name, situation) };
}

function selected({ selection }: Situation): Selection['contains'] {
  if (!selection)
    throw new Refusal('Your message came with no selection. Click or drag over a part of the chart first.');
  if (selection.more) throw new Refusal('That selection covers too many marks for me. Select fewer.');
  if (selection.contains.length === 0) throw new Refusal('There is nothing under the selection.');
  return selection.contains;
}

/** The tests that single out each selected mark. A line or an area stands for its whole series. */
function selectedMarks(situation: Situation): Test[][] {
  const { plan, data } = situation;
  if (isHistogram(plan, data)) throw new Refusal('I cannot change single bars of a histogram.');
  return selected(situation).map(({ kind, values = {} }) => {
    const fields = ['series', ...(kind === 'line' || kind === 'area' ? [] : ['x'])];
    const tests = fields.flatMap((field) =>
      values[field] === undefined ? [] : testFor(field, values[field], situation),
    );
    const isOneRow = !aggregateOf(plan, data) && plan.measures.length === 1;
    return isOneRow ? [...tests, { column: plan.measures[0], value: values.y ?? null }] : tests;
  });
}

function hide(parts: string[], { plan }: Situation): Change {
  return { set: { hidden: [...new Set([...plan.hidden, ...parts])] }, said: `I removed the ${listed(parts)}.` };
}

function leaveOut(marks: Test[][], { plan }: Situation, what: string): Change {
  if (marks.some((tests) => tests.length === 0)) {
    throw new Refusal(`That is the chart’s only ${plan.mark}, so nothing would be left.`);
  }
  return { set: { removed: [...plan.removed, ...marks] }, said: `I removed ${what}.` };
}

function removeSelection(situation: Situation): Change {
  const shapes = selected(situation);
  if (!shapes[0]?.values)
    return hide(
      shapes.map(({ kind }) => kind),
      situation,
    );
  const marks = selectedMarks(situation);
  const { kind } = shapes[0];
  const names = marks.map((tests) => tests.map(({ value }) => value));
  const isNamed = names.length <= 3 && names.flat().every((name) => typeof name === 'string');
  const count = marks.length > 1 ? `${isNamed ? 'the' : marks.length} ${kind}s` : `the ${kind}`;
  return leaveOut(
    marks,
    situation,
    isNamed ? `${count} for ${listed(names.map((parts) => parts.join(' in ')))}` : count,
  );
}

const remove: Rule = (words, situation) => {
  const what =
    /^(?:remove|hide|drop|delete|exclude|get rid of|take out|leave out|filter out|turn off|without|no) (.+?)(?: from (?:chart|it))?$/.exec(
      words,
    )?.[1];
  if (!what) return undefined;
  if (POINTING.test(what)) return removeSelection(situation);
  if (GRID.test(what))
    return { set: { style: { ...situation.plan.style, grid: false } }, said: 'I removed the grid lines.' };
  if (VALUES.test(what) && situation.plan.showsValues)
    return { set: { showsValues: false }, said: 'I removed the values.' };
  const parts = each(what.replace(/^(both )?axes$/, 'x axis and y axis'), guideNamed);
  if (parts) return hide(parts, situation);
  const labels = each(what, (name) => labelNamed(name, situation));
  return (
    labels &&
    leaveOut(
      labels.map((test) => [test]),
      situation,
      listed(labels.map(({ value }) => String(value))),
    )
  );
};

const only: Rule = (words, situation) => {
  const match = /^(?:only|keep only|keep|filter to) (?:show |plot )?(.+)$|^(.+) only$/.exec(words);
  const tests = match && each(match[1] ?? match[2] ?? '', (name) => labelNamed(name, situation));
  if (!tests || new Set(tests.map(({ column }) => column)).size > 1) return undefined;
  return { set: { only: tests }, said: `It now shows only ${listed(tests.map(({ value }) => String(value)))}.` };
};

const restore: Rule = (words, { plan, data }) => {
  const what = words.replace(/^(add|restore|put|bring|include|turn on|with)( back)? (an? )?| (back|again)$/g, '');
  if (GRID.test(what)) return { set: { style: { ...plan.style, grid: true } }, said: 'It now has grid lines.' };
  if (VALUES.test(what)) {
    if (!canShowValues(plan, data)) throw new Refusal('I cannot write the values on a stack, a pie or a histogram.');
    return { set: { showsValues: true }, said: 'The values are now written on the chart.' };
  }
  if (/^(everything|all( data| rows| series)?)$/.test(what)) {
    return { set: { removed: [], only: [], top: undefined }, said: 'All that you had removed from the data is back.' };
  }
  const parts = each(what, guideNamed);
  if (parts)
    return {
      set: { hidden: plan.hidden.filter((part) => !parts.includes(part)) },
      said: `I brought back the ${listed(parts)}.`,
    };
  const name = named(what, [...new Set(plan.removed.flat().map(({ value }) => String(value)))], String);
  const removed = plan.removed.filter((tests) => !tests.some(({ value }) => String(value) === name));
  return name === undefined ? undefined : { set: { removed }, said: `I brought back ${name}.` };
};

/** The names that can have a colour of their own: series or, where there are none, bars. */
function colorable(marks: Test[][], { plan, data, labels }: Situation): string[] {
  const { x, series } = rolesOf(plan, data);
  const isOwn = ([test, other]: Test[]) =>
    test && !other && (labels.series ? test.column === series : plan.mark === 'bar' && test.column === x);
  if (!marks.every(isOwn))
    throw new Refusal('I can colour a whole series by its name, or one bar of a chart that has no legend.');
  return marks.map(([test]) => String(test?.value));
}

const color: Rule = (words, situation) => {
  const { plan, data, selection } = situation;
  const [, target = '', name] = new RegExp(`^(.*?)(?:^| )(?:to |in |should be )?(${COLOR})$`).exec(words) ?? [];
  if (!name) return undefined;
  const value = COLORS[name] ?? name;
  if (/^background( colou?r)?$/.test(target)) {
    const text = Number.parseInt(value.slice(3, 5), 16) < 0x80 ? '#ffffff' : '#1c1d22';
    return { set: { style: { ...plan.style, background: value, text } }, said: `The background is now ${name}.` };
  }
  const isPointing = POINTING.test(target) && selection;
  if (isPointing && !selected(situation)[0]?.values)
    throw new Refusal('I can colour only the data and the background.');
  const marks = isPointing
    ? selectedMarks(situation)
    : each(target, (text) => labelNamed(text, situation))?.map((test) => [test]);
  if (marks?.some((tests) => tests.length > 0)) {
    const names = colorable(marks, situation);
    const colors = { ...plan.colors, ...Object.fromEntries(names.map((label) => [label, value])) };
    return { set: { colors }, said: `I made ${listed(names)} ${name}.` };
  }
  if (!MARKS.test(target) && !POINTING.test(target)) return undefined;
  const hasSeries = rolesOf(plan, data).series || plan.measures.length > 1;
  const said = hasSeries ? `Each series is now a shade of ${name}.` : `The data is now drawn in ${name}.`;
  return { set: { color: value, colors: {} }, said };
};

const restyle: Rule = (words, { guide }) =>
  /^(restyle( it| chart)?( to follow style guide)?|(apply |follow )?style guide)$/.test(words)
    ? { set: { style: guide, color: undefined, colors: {} }, said: 'The chart now follows the style guide.' }
    : undefined;

export const partRules = [restyle, remove, only, restore, color];
