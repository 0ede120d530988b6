export { mermaid } from '../markdown/extras/mermaid.ts';
