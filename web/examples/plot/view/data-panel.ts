import { byId, create } from '../../notes/page.ts';
import type { NamedDataset } from '../workspace.ts';

/** Shows the summary, which is also all that the agent gets. */
export function showData(dataset: NamedDataset | undefined): void {
  byId('data').hidden = !dataset;
  if (!dataset) return;
  const { rows, columns } = dataset.summary;
  byId('data-name').textContent = dataset.name;
  byId('data-shape').textContent = `${rows.toLocaleString('en')} rows × ${columns.length} columns`;
  byId('columns').replaceChildren(
    ...columns.map(({ name, type, first }) =>
      create('li', '', create('b', '', name), create('span', 'rg-badge', type), create('small', '', first.join(' · '))),
    ),
  );
}

export function showNotice(text: string, isError = false): void {
  Object.assign(byId('notice'), { textContent: text, className: isError ? 'error' : '' });
}

/** From the file picker, or dropped anywhere on the page. */
export function onFile(take: (file: File) => void): void {
  const picker = byId<HTMLInputElement>('file');
  picker.onchange = () => {
    if (picker.files?.[0]) take(picker.files[0]);
    picker.value = '';
  };
  addEventListener('dragover', (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());
  addEventListener('drop', (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    take(file);
  });
}
