export { type ComponentOptions, component } from '../features/tools/component.ts';
export { type Change, type DiffStrings, diffView } from '../features/tools/diff-view.ts';
export {
  type ContextProvider,
  type ContextStrings,
  type ContextValue,
  type PageContext,
  pageContext,
} from '../features/tools/page-context.ts';
