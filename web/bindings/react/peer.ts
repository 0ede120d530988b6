// The hooks that need React 18 or later. They are looked up at run time, because a named import from an older React
// would fail without saying which version is needed.
import * as React from 'react';

function needsReact18<Hook>(hook: Hook): Hook {
  if (hook) return hook;
  throw new Error(`Runglass: its hooks and components need React 18 or later, and this app has ${React.version}.`);
}

export const useSyncExternalStore: typeof React.useSyncExternalStore = (...args) =>
  needsReact18(React.useSyncExternalStore)(...args);

export const useInsertionEffect: typeof React.useInsertionEffect = (...args) =>
  needsReact18(React.useInsertionEffect)(...args);
