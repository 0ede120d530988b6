import { freeWith } from '../../../wasm/core.ts';
import { gateModule, type SentenceGate } from '../../../wasm/gate.ts';
import { createEncoder } from '../characters.ts';
import { oncePerFrame } from '../frames.ts';
import type { MarkdownFilter, MarkdownView } from '../view-options.ts';

export const gateStrings = {
  progress: (characters: number) => `Writing… ${characters} characters`,
  checking: 'Checking…',
  withheld: 'Text that did not pass a check is withheld.',
};

export interface SentenceGateOptions {
  /** Gets Markdown source. The text shows only if this gives `true`. */
  check(text: string): boolean | Promise<boolean>;
  /** `sentence`, the default, checks each sentence as it completes. `whole` shows progress and checks the end result. */
  mode?: 'sentence' | 'whole';
  /** Called when a check fails, with what it threw if it did. */
  onFail?(text: string, error?: unknown): void;
  strings?: Partial<typeof gateStrings>;
}

// As in core/trust/sentence_gate.hpp.
const STATES = ['waiting', 'checking', 'passed', 'failed'] as const;

/** Holds text back until the page's own check has passed it. */
export function sentenceGate(options: SentenceGateOptions): MarkdownFilter {
  return (inner, element) => {
    const view = oncePerFrame(inner);
    let source = '';
    let pass: Pass | undefined;
    const restart = () => {
      if (pass) view.set('');
      pass?.cancel();
      pass = new Pass(view, element, options);
      return pass;
    };
    const push = (text: string) => {
      source += text;
      if (pass && !pass.hasEnded) pass.push(text);
      else if (text) restart().push(source);
    };
    return {
      push,
      end(text = '') {
        push(text);
        pass?.end();
      },
      stop: () => pass?.stop(),
      set(text) {
        if (text.startsWith(source)) return push(text.slice(source.length));
        source = text;
        restart().push(text);
      },
      dispose() {
        pass?.cancel();
        view.dispose();
      },
    };
  };
}

/** One text's way through the gate. */
class Pass {
  hasEnded = false;
  readonly #view: MarkdownView;
  readonly #element: HTMLElement;
  readonly #options: SentenceGateOptions;
  readonly #encode = createEncoder();
  readonly #free: () => void;
  #gate: SentenceGate | undefined;
  #characters = 0;
  #isStopped = false;
  /** A verdict that waits, because it came after a stop. */
  #verdict: (() => void) | undefined;

  constructor(view: MarkdownView, element: HTMLElement, options: SentenceGateOptions) {
    this.#view = view;
    this.#element = element;
    this.#options = options;
    this.#gate = new (gateModule().SentenceGate)(options.mode === 'whole');
    this.#free = freeWith(this, this.#gate);
  }

  push(text: string): void {
    if (!text) return;
    this.#characters += text.length;
    this.#gate?.push(this.#encode(text, false));
    this.#advance();
  }

  end(): void {
    this.hasEnded = true;
    this.#gate?.push(this.#encode('', true));
    this.#gate?.end();
    this.#advance();
  }

  stop(): void {
    if (!this.#gate) return;
    this.#isStopped = true;
    this.#show();
    this.#view.stop();
  }

  cancel(): void {
    if (this.#gate) this.#free();
    this.#gate = undefined;
    this.#show();
  }

  #advance(): void {
    this.#isStopped = false;
    if (!this.#gate) return;
    this.#verdict?.();
    this.#verdict = undefined;
    const text = this.#gate.nextCheck();
    const state = STATES[this.#gate.state()];
    const { mode } = this.#options;
    const strings = { ...gateStrings, ...this.#options.strings };
    if (state === 'passed' || state === 'failed') this.cancel();
    if (state === 'passed') this.#view.end();
    else if (state === 'failed') {
      this.#view.stop();
      this.#show(strings.withheld);
    } else if (mode === 'whole' && this.hasEnded) this.#show(strings.checking);
    else if (mode === 'whole') this.#show(strings.progress(this.#characters));
    if (text) void this.#check(text);
  }

  async #check(text: string): Promise<void> {
    let passed = false;
    let error: unknown;
    try {
      passed = (await Promise.resolve(text).then(this.#options.check)) === true;
    } catch (thrown) {
      error = thrown;
    }
    if (!this.#gate) return;
    this.#verdict = () => this.#gate?.settle(passed) && this.#view.push(text);
    if (!this.#isStopped) this.#advance();
    if (!passed) this.#options.onFail?.(text, error);
  }

  #show(status?: string): void {
    if (status) this.#element.setAttribute('data-rg-gate', status);
    else this.#element.removeAttribute('data-rg-gate');
  }
}
