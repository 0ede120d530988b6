#include <emscripten/bind.h>

#include <string>

#include "inspect/terminal.hpp"

namespace {

std::string printable(const std::string& text) { return runglass::printable(text); }

}  // namespace

EMSCRIPTEN_BINDINGS(terminal) { emscripten::function("printable", &printable); }
