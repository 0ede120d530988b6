export { type SpeechOptions, speech } from '../views/dom/speech/speech.ts';
