export { type HighlightOptions, highlight } from '../views/markdown/extras/highlight/index.ts';
