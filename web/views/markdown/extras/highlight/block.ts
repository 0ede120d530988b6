// Decides which lines of a code block to colour next: those in view that have no colours yet.
import type { MarkdownCodeBlock } from '../../view-options.ts';
import { watchInView } from '../in-view.ts';
import { ColouredGroup } from './group.ts';
import type { Language } from './languages.ts';

let blockCount = 0;
let collector: FinalizationRegistry<() => void> | undefined;

export class ColouredBlock {
  readonly #id = ++blockCount;
  readonly #block: MarkdownCodeBlock;
  readonly #load: () => Promise<Language | undefined>;
  /** The groups that still need colours or may grow, each with the end of its watch. */
  readonly #unfinished = new Map<ColouredGroup, () => void>();
  readonly #inView = new Set<ColouredGroup>();
  #last: ColouredGroup | undefined;
  #language: Language | undefined;
  /** How much of the text the tokenizer has. */
  #sent = 0;
  #state: 'idle' | 'colouring' | 'plain' = 'idle';

  constructor(block: MarkdownCodeBlock, load: () => Promise<Language | undefined>) {
    this.#block = block;
    this.#load = load;
  }

  /** Call when the block has grown or closed. */
  update(): void {
    if (this.#state === 'plain') return;
    const following = () => (this.#last ? this.#last.element.nextElementSibling : this.#block.code.firstElementChild);
    for (let element = following(); element; element = following()) {
      const group = new ColouredGroup(element, this.#last?.close() ?? 0);
      const stopWatching = watchInView(element, (isInView) => {
        if (isInView && this.#unfinished.has(group)) this.#inView.add(group);
        else this.#inView.delete(group);
        this.#start();
      });
      this.#unfinished.set(group, stopWatching);
      this.#last = group;
    }
    if (this.#block.closed) this.#last?.close();
    this.#start();
  }

  #start(): void {
    if (this.#state !== 'idle' || !this.#nextGroup()) return;
    this.#state = 'colouring';
    this.#colourInView().catch((error) => {
      console.error(error);
      this.#leavePlain();
    });
  }

  #nextGroup(): ColouredGroup | undefined {
    for (const group of this.#inView) {
      if (group.coloured < (group.end ?? this.#block.text.length)) return group;
      if (group.end !== undefined) this.#finish(group);
    }
    return undefined;
  }

  async #colourInView(): Promise<void> {
    this.#language ??= await this.#loadLanguage();
    if (!this.#language) return this.#leavePlain();
    const { tokenizer, set, name } = this.#language;
    for (let group = this.#nextGroup(); group; group = this.#nextGroup()) {
      const end = group.end ?? this.#block.text.length;
      const added = this.#block.text.slice(this.#sent, end);
      this.#sent += added.length;
      const [whole, open] = await tokenizer.colour({ block: this.#id, set, name, added, start: group.settled, end });
      group.paint(this.#block.text, whole, open);
    }
    this.#state = 'idle';
  }

  async #loadLanguage(): Promise<Language | undefined> {
    const language = await this.#load();
    collector ??= new FinalizationRegistry((forget) => forget());
    // Nothing tells an extra that its block has gone.
    if (language) collector.register(this, language.tokenizer.forget.bind(undefined, this.#id));
    return language;
  }

  #finish(group: ColouredGroup): void {
    this.#unfinished.get(group)?.();
    this.#unfinished.delete(group);
    this.#inView.delete(group);
    if (this.#block.closed && this.#unfinished.size === 0) void this.#language?.tokenizer.forget(this.#id);
  }

  #leavePlain(): void {
    this.#state = 'plain';
    for (const group of this.#unfinished.keys()) this.#finish(group);
  }
}
