export { math } from '../views/markdown/extras/math.ts';
