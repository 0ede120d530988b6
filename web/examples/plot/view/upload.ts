// Takes a file from the picker or from a drop, and asks in place about whatever in it has two readings.
import { ToolCancelled } from 'runglass';
import { byId } from '../../notes/page.ts';
import type { Answers } from '../data/doubts.ts';
import type { Dataset } from '../data/table.ts';
import { runJob } from '../worker/run.ts';
import { action, showNotice } from './data-panel.ts';

const FILE_MB = 100;

export function mountUpload(onRead: (dataset: Dataset, name: string) => Promise<void>) {
  const picker = byId<HTMLInputElement>('file');
  let reading = new AbortController();

  function cancel(): void {
    reading.abort();
    showNotice('');
  }

  /** A later file takes the place of one that is still being read. */
  async function read(file: File, answers: Answers = {}): Promise<void> {
    cancel();
    reading = new AbortController();
    showNotice(`Reading ${file.name}…`, false, action('Cancel', cancel));
    try {
      if (file.size > FILE_MB * 2 ** 20) throw new Error(`The file is larger than ${FILE_MB} MB.`);
      const result = await runJob('read', { file, answers }, reading.signal);
      if ('summary' in result) {
        showNotice('');
        return await onRead(result, file.name);
      }
      const choices = result.choices.map(({ value, label }) =>
        action(label, () => read(file, { ...answers, [result.id]: value })),
      );
      showNotice(`${file.name}: ${result.text}`, false, ...choices, action('Cancel', cancel));
      choices[0]?.focus();
    } catch (error) {
      if (error instanceof ToolCancelled) return;
      showNotice(`${file.name}: ${(error as Error).message}`, true, action('Dismiss', cancel));
    }
  }

  picker.onchange = () => {
    if (picker.files?.[0]) void read(picker.files[0]);
    picker.value = '';
  };
  addEventListener('dragover', (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());
  addEventListener('drop', (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    void read(file);
  });
  return { pick: () => picker.click(), cancel };
}
