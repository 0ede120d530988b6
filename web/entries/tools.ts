export { type ComponentOptions, component } from '../tools/component.ts';
export { type Change, type DiffStrings, diffView } from '../tools/diff-view.ts';
export {
  type ContextProvider,
  type ContextStrings,
  type ContextValue,
  type PageContext,
  pageContext,
} from '../tools/page-context.ts';
