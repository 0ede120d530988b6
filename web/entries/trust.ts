export { type Support, type SupportLevel, supportOf, type Thresholds } from '../features/trust/assess.ts';
export { editRatio } from '../features/trust/edits.ts';
export type { Source, TrustOptions, TrustStrings } from '../features/trust/options.ts';
export { trust } from '../features/trust/trust.ts';
