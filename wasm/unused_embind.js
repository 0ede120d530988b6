// Embind brings JavaScript for every kind of value into every module. The main module's bindings pass only numbers,
// strings and plain class handles, so it does without the rest.
const nothing = () => {};
const replacements = {
  _embind_register_bigint: nothing,
  _embind_register_emval: nothing,
  _embind_register_memory_view: nothing,
  _embind_register_std_wstring: nothing,
  // These two serve smart pointers.
  $genericPointerToWireType: nothing,
  $attachFinalizer: (handle) => handle,
};

for (const [name, replacement] of Object.entries(replacements)) {
  addToLibrary({ [name]: replacement, [`${name}__deps`]: [] });
}
