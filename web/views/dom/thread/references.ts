// Sources and files. No URL from a model or a tool is loaded until the reader asks.
import type { FilePart, SourcePart } from '../../../session/snapshot.ts';
import { button, el, fill, link, withAttributes, withIcon } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import type { Context } from './context.ts';

export function sourceView(): View<SourcePart> {
  const element = el('span', 'source');
  return {
    element,
    update({ id, url, title, filename, passage }) {
      const label = el('span', 'chip-label', title ?? filename ?? id);
      withAttributes(element, { title: passage });
      fill(element, url ? link('chip', url, label) : el('span', 'chip', label));
    },
  };
}

export function fileView({ strings }: Context, isUsers: boolean): View<FilePart> {
  const element = withAttributes(el('div', 'file'), { tabindex: -1 });
  return {
    element,
    update({ url, data, mediaType, filename, notSent }) {
      const name = filename ?? strings.file;
      const label = withIcon('file', el('span', 'chip-label', name));
      const isImage = /^image\/[\w.+-]+$/.test(mediaType);
      const image = (src: string) => {
        const picture = withAttributes(el('img', 'image'), { referrerpolicy: 'no-referrer', alt: name, src });
        picture.onerror = () => picture.replaceWith(el('span', 'file-note', strings.imageBroken));
        return picture;
      };
      if (data !== undefined) {
        // Typed as plain bytes, so that the browser saves the file and never opens it as a page.
        const href = `data:application/octet-stream;base64,${data}`;
        const download = withAttributes(el('a', 'chip', label), { href, download: name });
        fill(element, isImage && image(`data:${mediaType};base64,${data}`), download);
      } else if (url) {
        const show = button('button', strings.showImage, () => {
          show.remove();
          element.prepend(image(url));
          element.focus();
        });
        fill(element, isImage && isUsers && image(url), link('chip', url, label), isImage && !isUsers && show);
      } else fill(element, el('span', 'chip', label));
      if (notSent) element.append(el('span', 'mark', strings.fileNotSent));
    },
  };
}
