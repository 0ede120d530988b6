export { type SpeechOptions, speech } from '../dom/speech/speech.ts';
