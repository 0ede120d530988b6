export { mountReviewer } from '../review/reviewer.ts';
