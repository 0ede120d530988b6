// Checks, reads and uploads the files that will go with the next message.

import { messageOf } from '../../../session/errors.ts';
import { sendable } from '../../../session/files.ts';
import type { Attachment, SnapshotSource } from '../../../session/types.ts';
import type { ComposerContext } from './context.ts';
import type { Draft, DraftFile } from './draft.ts';
import { dropFile, keepFile, keptFile, newFileKey } from './kept-files.ts';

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

const mediaTypeOf = (file?: File) => file?.type || 'application/octet-stream';

export const isAttaching = ({ file, url }: DraftFile): boolean => !file || url === undefined;

export function attachmentsOf(draft: Draft, { strings, options }: ComposerContext, store: SnapshotSource) {
  const { accept = '*/*', maxBytes = 10 * 2 ** 20, maxFiles = 10, upload = dataUrl } = options.attachments || {};
  const keepsFiles = options.drafts !== false;

  function refusal(file: File): string | undefined {
    if (options.attachments === false || !isAccepted(file, accept)) return strings.fileNotAccepted(file.name);
    if (file.size > maxBytes) return strings.fileTooLarge(file.name, maxBytes);
    return draft.get().files.length < maxFiles ? undefined : strings.tooManyFiles(file.name, maxFiles);
  }

  function complain(problem: string): void {
    // A message never goes without a file that it was meant to carry.
    draft.whenAttached = undefined;
    draft.set({ problems: [...draft.get().problems, problem] });
  }

  function remove(key: string): void {
    draft.whenAttached = undefined;
    draft.loading.get(key)?.abort();
    if (keepsFiles) void dropFile(key);
    draft.set({ files: draft.get().files.filter((other) => other.key !== key) });
  }

  async function load(entry: DraftFile): Promise<void> {
    const { key, name } = entry;
    const abort = new AbortController();
    draft.loading.set(key, abort);
    let problem = strings.fileNotKept(name);
    let url: string | undefined;
    const file = entry.file ?? (await keptFile(key));
    try {
      // An uploaded file of any type can go as a link.
      const ready = file && upload === dataUrl ? await sendable(file, store.getSnapshot().fileTypes) : file;
      if (file && !ready) problem = strings.fileNotAccepted(name);
      if (ready && !abort.signal.aborted) url = entry.url ?? (await upload(ready, { signal: abort.signal }));
    } catch (error) {
      // The words of a TypeError, such as "Failed to fetch", are for a developer.
      if (error instanceof TypeError) console.error(error);
      problem = strings.uploadFailed(name, error instanceof TypeError ? strings.error : messageOf(error));
    }
    draft.loading.delete(key);
    if (abort.signal.aborted) return;
    if (url === undefined) {
      remove(key);
      return complain(problem);
    }
    draft.set({ files: draft.get().files.map((other) => (other.key === key ? { key, name, file, url } : other)) });
    draft.whenAttached?.();
  }

  return {
    accept,
    remove,
    add(files: Iterable<File>): void {
      draft.set({ problems: [] });
      for (const file of files) {
        const problem = refusal(file);
        if (problem) complain(problem);
        else {
          const entry = { key: newFileKey(), name: file.name, file };
          if (keepsFiles) void keepFile(entry.key, file);
          draft.set({ files: [...draft.get().files, entry] });
          void load(entry);
        }
      }
    },
    /** Brings back the files that were attached before a reload. */
    restore(): void {
      for (const entry of draft.get().files) if (!entry.file && !draft.loading.has(entry.key)) void load(entry);
    },
    /** Lets go of the files' stored copies. Call it only once none is being attached. */
    take(): Attachment[] {
      return draft.get().files.map(({ key, name, file, url }) => {
        if (keepsFiles) void dropFile(key);
        return { url: url as string, mediaType: mediaTypeOf(file), filename: name };
      });
    },
  };
}
