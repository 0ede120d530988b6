export { createScriptedBackend } from '../dev/testing/backend.ts';
export { bundledScripts } from '../dev/testing/bundled.ts';
export { parseScript, type Script, type ScriptCall, ScriptError, type ScriptStep } from '../dev/testing/script.ts';
export { type StoreCheck, storeContract } from '../dev/testing/store-contract.ts';
export type {
  BackendOptions,
  CarriedOutCall,
  RecordedRequest,
  ScriptedBackend,
  ScriptedProtocol,
} from '../dev/testing/types.ts';
