// Embind brings JavaScript for every kind of value into every module. The main module's bindings pass only numbers
// and strings, so it does without the rest.
for (const kind of ['bigint', 'emval', 'memory_view', 'std_wstring']) {
  addToLibrary({ [`_embind_register_${kind}`]: () => {}, [`_embind_register_${kind}__deps`]: [] });
}

// The C library's `abort` can raise a signal, which brings timers and an exit path that never run.
addToLibrary({ _setitimer_js: () => 0, _setitimer_js__deps: [] });
