export { mermaid } from '../views/markdown/extras/mermaid.ts';
