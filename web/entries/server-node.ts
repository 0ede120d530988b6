export { toNodeListener } from '../server/node.ts';
