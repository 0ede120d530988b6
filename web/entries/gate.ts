export { type SentenceGateOptions, sentenceGate } from '../views/markdown/extras/gate.ts';
