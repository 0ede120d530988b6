// Dictation and read-aloud through the browser's own speech services. Each button shows only where its API exists.
import type { Message, Snapshot } from '../../../session/snapshot.ts';
import { el, iconButton, whenChanged, withAttributes } from '../base/elements.ts';
import type { Slot } from '../base/slot.ts';
import { spokenText } from '../base/spoken-text.ts';
import type { ChatPlugin, Composer } from '../chat/context.ts';

export const speechStrings = {
  dictate: 'Dictate',
  readAloud: 'Read aloud',
  dictationFailed: (code: string): string =>
    code === 'not-allowed' ? 'The microphone is blocked.' : 'Dictation failed.',
};

export interface SpeechOptions {
  /** True by default. The browser may send the sound to its maker's servers. */
  dictation?: boolean;
  /** True by default. */
  readAloud?: boolean;
  /** A BCP 47 tag. The page's language by default. */
  lang?: string;
  strings?: Partial<typeof speechStrings>;
}

interface Recognition {
  lang: string;
  continuous: boolean;
  interimResults: boolean;
  onresult: ((event: { results: SpeechRecognitionResultList }) => void) | null;
  onerror: ((event: { error: string }) => void) | null;
  onend: (() => void) | null;
  start(): void;
  stop(): void;
  abort(): void;
}

type Recognizers = Partial<Record<'SpeechRecognition' | 'webkitSpeechRecognition', new () => Recognition>>;

const setPressed = (button: Element, pressed: boolean) => withAttributes(button, { 'aria-pressed': pressed });

/** A plugin for `mountChat`, `<Chat>` or `<runglass-chat>`. */
export function speech({ dictation = true, readAloud = true, lang, ...options }: SpeechOptions = {}): ChatPlugin {
  const strings = { ...speechStrings, ...options.strings };
  const language = () => lang ?? document.documentElement.lang;
  /** The button of the answer that is being read. */
  let reading: Element | undefined;

  function hush(): void {
    if (!reading) return;
    setPressed(reading, false);
    reading = undefined;
    speechSynthesis.cancel();
  }

  const readAloudSlot: Slot<Message> = (host) => {
    const button = iconButton('read-aloud', strings.readAloud, () => {
      const wasReading = reading === button;
      hush();
      if (wasReading) return;
      const utterance = new SpeechSynthesisUtterance(spokenText(host.closest('.rg-message') as Element));
      utterance.lang = language();
      utterance.onend = () => reading === button && hush();
      // A cancelled utterance reports its error late, and that must not stop the next one, which may have begun.
      utterance.onerror = ({ error }) => error !== 'interrupted' && error !== 'canceled' && hush();
      reading = setPressed(button, true);
      speechSynthesis.speak(utterance);
    });
    return {
      update({ role, parts }) {
        const isReadable = role === 'assistant' && parts.some((part) => part.type === 'text');
        if (isReadable && 'speechSynthesis' in globalThis && !host.firstChild) host.append(setPressed(button, false));
      },
      dispose: () => reading === button && hush(),
    };
  };

  /** Adds the microphone to `host`, and returns what turns it off. */
  function addDictation(host: HTMLElement, composer: Composer): (() => void) | undefined {
    const { SpeechRecognition, webkitSpeechRecognition } = globalThis as Recognizers;
    const Recognizer = SpeechRecognition ?? webkitSpeechRecognition;
    if (!Recognizer) return undefined;
    let listening: Recognition | undefined;
    const problem = withAttributes(el('span', 'problems'), { role: 'alert' });

    const button = iconButton('dictate', strings.dictate, () => {
      if (listening) return listening.stop();
      hush();
      const before = composer.text;
      let written = before;
      const recognition = new Recognizer();
      Object.assign(recognition, { lang: language(), continuous: true, interimResults: true });
      recognition.onresult = ({ results }) => {
        // If the user has typed or sent since the last result, dictation ends and does not overwrite that.
        if (composer.text !== written) return recognition.abort();
        hush();
        const heard = Array.from(results, (result) => result[0]?.transcript).join('');
        composer.text = /\S$/.test(before) ? `${before} ${heard}` : before + heard;
        written = composer.text;
      };
      recognition.onerror = ({ error }) => {
        if (error !== 'aborted') problem.textContent = strings.dictationFailed(error);
      };
      recognition.onend = () => {
        listening = undefined;
        setPressed(button, false);
      };
      listening = recognition;
      problem.textContent = '';
      setPressed(button, true);
      recognition.start();
    });
    host.append(problem, setPressed(button, false));
    return () => listening?.abort();
  }

  return {
    messageActions: readAloud ? readAloudSlot : undefined,
    composerActions(host, { composer }) {
      const stopListening = dictation ? addDictation(host, composer) : undefined;
      const silence = () => {
        hush();
        stopListening?.();
      };
      const onSent = whenChanged((_lastSent?: number, _lastQueued?: string) => silence());
      return {
        update: ({ messages, queue }: Snapshot) =>
          onSent(messages.findLast((message) => message.role === 'user')?.key, queue.at(-1)?.id),
        dispose: silence,
      };
    },
  };
}
