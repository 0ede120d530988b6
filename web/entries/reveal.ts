export { type SmoothRevealOptions, smoothReveal } from '../markdown/extras/reveal.ts';
