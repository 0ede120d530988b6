// nlohmann_json reads fractions with `strtod`. Emscripten's works in 128-bit floats, which wasm must emulate, so it is
// slow and large. JavaScript rounds to the same double, and the linker's `--wrap` sends the calls here.
#include <emscripten/em_js.h>

#include <cstring>

EM_JS_DEPS(numbers, "$UTF8ToString");
EM_JS(double, parse_float, (const char* text, std::size_t size), { return parseFloat(UTF8ToString(text, size)); });

// Every caller passes a JSON number. The linker decides the name.
extern "C" double __wrap_strtod(const char* text, const char** end) {
  const std::size_t size = std::strspn(text, "+-.0123456789Ee");
  if (end != nullptr) *end = text + size;
  return parse_float(text, size);
}
