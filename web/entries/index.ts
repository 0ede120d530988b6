import * as api from '../api.ts';
import { onInlinedCore } from '../wasm/inlined.ts';

export * from '../api.ts';
export const createSession: typeof api.createSession = /* @__PURE__ */ onInlinedCore(api.createSession);
export const createReducer: typeof api.createReducer = /* @__PURE__ */ onInlinedCore(api.createReducer);
export const renderMarkdown: typeof api.renderMarkdown = /* @__PURE__ */ onInlinedCore(api.renderMarkdown);
export const createMarkdownStream: typeof api.createMarkdownStream = /* @__PURE__ */ onInlinedCore(
  api.createMarkdownStream,
);
