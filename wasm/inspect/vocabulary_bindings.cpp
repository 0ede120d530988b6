// Called only by the build: tools/build/vocabulary.ts turns the result into a TypeScript module.
#include <emscripten/bind.h>

#include "engine/vocabulary.hpp"

EMSCRIPTEN_BINDINGS(vocabulary) { emscripten::function("vocabulary", &runglass::vocabulary); }
