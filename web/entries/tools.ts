export { type ComponentOptions, component } from '../features/tools/component.ts';
export { type Change, type DiffStrings, diffView } from '../features/tools/diff-view.ts';
export { type AgentDocument, type DocumentOptions, documents } from '../features/tools/documents.ts';
export {
  type ContextProvider,
  type ContextStrings,
  type ContextValue,
  type PageContext,
  pageContext,
} from '../features/tools/page-context.ts';
export { type Plan, type PlanOptions, type PlanStatus, plans, planView } from '../features/tools/plan.ts';
