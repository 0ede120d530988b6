import { byId, create } from '../../notes/page.ts';
import type { NamedDataset } from '../workspace.ts';

const counted = (count: number, noun: string) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const action = (label: string, onclick: () => void) =>
  Object.assign(create('button', 'rg-button', label), { onclick });

/** Shows the summary that the agent gets. */
export function showData(dataset: NamedDataset | undefined): void {
  // A phone has no room for the columns until they are asked for.
  if (byId('data').hidden) byId<HTMLDetailsElement>('data-details').open = matchMedia('(width >= 52rem)').matches;
  byId('data').hidden = !dataset;
  if (!dataset) return;
  const { rows, columns, notes } = dataset.summary;
  byId('data-name').textContent = dataset.name;
  byId('data-shape').textContent = `${counted(rows, 'row')} × ${counted(columns.length, 'column')}`;
  byId('data-notes').replaceChildren(...notes.map((note) => create('li', '', note)));
  byId('columns').replaceChildren(
    ...columns.map(({ name, type, first }) =>
      create('li', '', create('b', '', name), create('span', 'rg-badge', type), create('small', '', first.join(' · '))),
    ),
  );
}

export function showNotice(text: string, isError = false, ...buttons: HTMLElement[]): void {
  byId('notice').className = isError ? 'ask error' : 'ask';
  byId('notice').replaceChildren(...(text ? [create('p', '', text), ...buttons] : []));
}
