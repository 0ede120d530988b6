export { type Support, type SupportLevel, supportOf, type Thresholds } from '../trust/assess.ts';
export { editRatio } from '../trust/edits.ts';
export type { Source, TrustOptions, TrustStrings } from '../trust/options.ts';
export { trust } from '../trust/trust.ts';
