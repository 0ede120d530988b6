// From the import to the first render of a question and its answer, in a page that has run nothing.
import { chooseContenders, views } from '../browser/contenders.ts';
import { medianRuns, openPage } from '../browser/measure.ts';
import { goal, printTable, type Selection } from '../suite.ts';
import { history } from '../text.ts';

export async function startup(selection: Selection): Promise<void> {
  const contenders = chooseContenders(selection, ['floor', ...views, 'nowasm', 'streamdown'], ['floor', 'dom']);
  const runs = await medianRuns(contenders, 3 * selection.repeats, async (who) => {
    const page = await openPage(who);
    const cpu = await page.mount({ events: [], messages: history(2) });
    await page.close(selection.screenshots ? 'startup' : undefined);
    return { cpu };
  });
  printTable(
    'Import to first render',
    [...runs].map(([Contender, { cpu }]) => ({ Contender, CPU: cpu })),
  );
  goal('Import to first render, ms', runs.get('dom')?.cpu ?? Number.NaN, 'at most', 30);
}
