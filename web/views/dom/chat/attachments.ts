// The files that will go with the next message: picked, pasted or dropped.
import type { Attachment, Store } from '../../../session/types.ts';
import { el, fill, iconButton, withAttributes, withIcon } from '../base/elements.ts';
import type { ChatContext } from './context.ts';

interface Pending {
  file: File;
  abort: AbortController;
  url?: string;
}

/** The files that wait to be sent. A tray belongs to the conversation, so it outlasts the view that shows it. */
interface Tray {
  files: Pending[];
  problems: string[];
  onChange?(lostFile: boolean): void;
}

const trays = new WeakMap<Store, Tray>();

function dataUrl(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

function isAccepted({ name, type }: File, accept: string): boolean {
  return accept.split(',').some((entry) => {
    const pattern = entry.trim().toLowerCase();
    if (pattern.startsWith('.')) return name.toLowerCase().endsWith(pattern);
    return pattern === '*/*' || (pattern.endsWith('/*') ? type.startsWith(pattern.slice(0, -1)) : type === pattern);
  });
}

function listenForFiles(root: HTMLElement, add: (files: Iterable<File>) => void): void {
  root.onpaste = (event) => {
    const { files, types } = event.clipboardData as DataTransfer;
    // Text copied from a spreadsheet or a document comes with a picture of itself.
    if (files.length === 0 || (types.includes('text/html') && types.includes('text/plain'))) return;
    event.preventDefault();
    add(files);
  };
  const onDrag = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    root.toggleAttribute('data-dropping', event.type === 'dragover');
    if (event.type === 'drop') add(event.dataTransfer.files);
  };
  root.ondragover = root.ondragleave = root.ondrop = onDrag;
}

export function attachmentsView(
  store: Store,
  context: ChatContext,
  root: HTMLElement,
  onChange: (lostFile: boolean) => void,
) {
  const { strings, options } = context;
  const enabled = options.attachments !== false && context.interactive;
  const { accept = '*/*', maxBytes = 10 * 2 ** 20, maxFiles = 10, upload = dataUrl } = options.attachments || {};
  const tray = trays.get(store) ?? { files: [], problems: [] };
  trays.set(store, tray);
  const chips = el('ul', 'attachments');
  const problems = withAttributes(el('div', 'problems'), { role: 'alert' });

  function chip(pending: Pending): HTMLElement {
    const { file, url, abort } = pending;
    const preview = file.type.startsWith('image/') && withAttributes(el('img', 'thumbnail'), { alt: '' });
    if (preview) {
      preview.src = URL.createObjectURL(file);
      preview.onload = preview.onerror = () => URL.revokeObjectURL(preview.src);
    }
    const remove = iconButton('remove', strings.remove(file.name), () => {
      abort.abort();
      tray.files = tray.files.filter((other) => other !== pending);
      changed(true);
      context.refocus();
    });
    const progress = url === undefined && el('span', 'host', strings.uploading);
    return el(
      'li',
      'chip',
      preview || withIcon('file', el('span')),
      el('span', 'chip-label', file.name),
      progress,
      remove,
    );
  }

  function draw(): void {
    fill(chips, ...tray.files.map(chip));
    const text = tray.problems.join('\n');
    if (problems.textContent !== text) problems.textContent = text;
  }

  function refusal(file: File): string | undefined {
    if (!isAccepted(file, accept)) return strings.fileNotAccepted(file.name);
    if (file.size > maxBytes) return strings.fileTooLarge(file.name, maxBytes);
    return tray.files.length < maxFiles ? undefined : strings.tooManyFiles(file.name, maxFiles);
  }

  async function load(pending: Pending): Promise<void> {
    const { file, abort } = pending;
    try {
      pending.url = await upload(file, { signal: abort.signal });
    } catch (error) {
      if (abort.signal.aborted) return;
      tray.files = tray.files.filter((other) => other !== pending);
      tray.problems.push(strings.uploadFailed(file.name, error instanceof Error ? error.message : String(error)));
    }
    tray.onChange?.(pending.url === undefined);
  }

  function add(files: Iterable<File>): void {
    tray.problems = [];
    for (const file of files) {
      const problem = refusal(file);
      if (problem) tray.problems.push(problem);
      else {
        const pending = { file, abort: new AbortController() };
        tray.files.push(pending);
        void load(pending);
      }
    }
    changed(tray.problems.length > 0);
  }

  function changed(lostFile: boolean): void {
    draw();
    onChange(lostFile);
  }

  const input = withAttributes(el('input'), { type: 'file', multiple: '', accept, hidden: '' });
  input.onchange = () => {
    add(input.files ?? []);
    input.value = '';
  };
  if (enabled) listenForFiles(root, add);
  tray.onChange = changed;
  draw();

  return {
    element: el('div', 'tray', chips, problems),
    picker:
      enabled &&
      el(
        'span',
        'picker',
        iconButton('attach', strings.attach, () => input.click()),
        input,
      ),
    add,
    count: () => tray.files.length,
    isBusy: () => tray.files.some((pending) => pending.url === undefined),
    /** Empties the tray. Call it only when it is not busy. */
    take(): Attachment[] {
      const taken = tray.files.splice(0);
      tray.problems = [];
      draw();
      return taken.map(({ file, url }) => ({
        url: url as string,
        mediaType: file.type || 'application/octet-stream',
        filename: file.name,
      }));
    },
    dispose() {
      if (tray.onChange === changed) tray.onChange = undefined;
    },
  };
}
