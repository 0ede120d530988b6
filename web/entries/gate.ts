export { type SentenceGateOptions, sentenceGate } from '../markdown/extras/gate.ts';
