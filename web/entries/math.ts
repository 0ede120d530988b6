export { math } from '../markdown/extras/math.ts';
