export { type HighlightOptions, highlight } from '../markdown/extras/highlight.ts';
