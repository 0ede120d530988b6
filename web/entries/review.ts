export { mountReviewer } from '../dev/review/reviewer.ts';
