export { createScriptedBackend } from '../testing/backend.ts';
export { bundledScripts } from '../testing/bundled.ts';
export { parseScript, type Script, type ScriptCall, ScriptError, type ScriptStep } from '../testing/script.ts';
export type { BackendOptions, Effect, RecordedRequest, ScriptedBackend, ScriptedProtocol } from '../testing/types.ts';
