// One text part of an answer: the usual Markdown view, with live markers and, once it has ended, marks.

import type { Citation, Part, SourcePart } from '../../session/snapshot.ts';
import { el, whenChanged } from '../../views/dom/base/elements.ts';
import type { View } from '../../views/dom/base/list.ts';
import type { MarkdownFilter, MarkdownRenderers, MarkdownViewOptions } from '../../views/markdown/view-options.ts';
import type { AssessedText, TextMarks } from './assess.ts';
import { type Binder, binderFor, drawMarker, markerView } from './markers.ts';
import { drawMarks } from './marks.ts';
import type { Settings } from './options.ts';

export interface CitedText {
  readonly view: View<Part>;
  /** What is on the screen, once it has stopped growing. A gate or a reveal may hold it behind the part. */
  readonly drawn: Omit<AssessedText, 'citations'> | undefined;
  bind(...sources: SourcePart[]): void;
  /** False if the marks could not be placed. */
  mark(marks: TextMarks | undefined, citations: readonly Citation[], labelFor: (citation: Citation) => string): boolean;
}

export function citedText(
  usual: (markdown: MarkdownViewOptions) => View<Part>,
  markdown: MarkdownViewOptions,
  settings: Settings,
  onDrawn: () => void,
): CitedText {
  const rendered = new WeakSet<Node>();
  const markers = new Set<View<Binder>>();
  let binder = binderFor([]);
  let text = '';
  let drawn: CitedText['drawn'];
  let marked: { key: string; undo?: () => void } | undefined;

  function noted<Facts>(render?: (facts: Facts) => Element | undefined) {
    return (facts: Facts) => {
      const element = render?.(facts);
      if (element) rendered.add(element);
      return element;
    };
  }

  function marker(written: string): Element {
    const made = markerView(written, settings);
    markers.add(made);
    made.update(binder);
    return made.element;
  }

  const own = markdown.renderers ?? {};
  const renderers: MarkdownRenderers = {
    ...own,
    code: noted(own.code),
    image: noted(own.image),
    math: noted(own.math),
    citation: noted((facts) => own.citation?.(facts) ?? marker(facts.text)),
  };

  function settle(status: 'done' | 'interrupted' | undefined): void {
    if (drawn?.status === status && drawn?.text === text) return;
    // The view draws a text anew if it goes on after an end, which takes the marks away.
    marked = undefined;
    drawn = status && { text, status };
    if (drawn) onDrawn();
  }

  const watch: MarkdownFilter = (view) => ({
    push(added) {
      view.push(added);
      text += added;
      if (added) settle(undefined);
    },
    end(added = '') {
      view.end(added);
      text += added;
      settle('done');
    },
    stop() {
      view.stop();
      settle(drawn?.status === 'done' ? 'done' : 'interrupted');
    },
    set(whole) {
      view.set(whole);
      if (text !== whole) settle(undefined);
      text = whole;
    },
    dispose: view.dispose,
  });
  const reveal: MarkdownFilter = (view, element) => {
    const watched = watch(view, element);
    return markdown.reveal?.(watched, element) ?? watched;
  };
  const view = usual({ ...markdown, citations: true, renderers, reveal });

  return {
    view,
    get drawn() {
      return drawn;
    },
    bind: whenChanged((...sources) => {
      binder = binderFor(sources);
      for (const made of markers) {
        if (view.element.contains(made.element)) made.update(binder);
        else markers.delete(made);
      }
    }),
    mark(marks, citations, labelFor) {
      const key = JSON.stringify([marks, citations]);
      if (marked?.key !== key) {
        marked?.undo?.();
        const markerFor = (index: number) => {
          const citation = citations[index] as Citation;
          const element = el('span');
          drawMarker(element, [[labelFor(citation), { ...citation, passage: citation.citedText }]], settings);
          return element;
        };
        const label = settings.strings.unsourced;
        marked = { key, undo: marks && drawMarks(view.element, { marks, rendered, label, markerFor }) };
      }
      return !marks || Boolean(marked.undo);
    },
  };
}
