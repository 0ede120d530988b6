// Embind brings JavaScript for all that it can do into every module. The main module binds only plain functions of
// numbers and strings, each with a name of its own, so it does without the rest.
const unused = [
  ...['bigint', 'emval', 'memory_view', 'std_wstring'].map((kind) => `_embind_register_${kind}`),
  '$integerReadValueFromPointer',
  '$floatReadValueFromPointer',
  // Every type is bound before its first use, and naming one that is not would bring printf.
  '$exposePublicSymbol',
  '$throwUnboundTypeError',
  // The C library's `abort` can raise a signal, which brings timers and an exit path that never run.
  '_setitimer_js',
  '$ExitStatus',
];
for (const name of unused) addToLibrary({ [name]: () => {}, [`${name}__deps`]: [] });

addToLibrary({
  $replacePublicSymbol: (name, value) => {
    Module[name] = value;
  },
  $replacePublicSymbol__deps: [],
  $createNamedFunction: (_name, invoker) => invoker,
  // Every name is ASCII.
  $readLatin1String: (address) => UTF8ToString(address),
  $readLatin1String__deps: ['$UTF8ToString'],
});
