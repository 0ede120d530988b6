export { type SmoothRevealOptions, smoothReveal } from '../views/markdown/extras/reveal.ts';
