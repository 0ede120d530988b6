// web/views/markdown/extras/gate.ts is the other side.
#include <emscripten/bind.h>

#include "trust/sentence_gate.hpp"

namespace {

using runglass::trust::SentenceGate;

unsigned state_of(const SentenceGate& gate) { return static_cast<unsigned>(gate.state()); }

}  // namespace

EMSCRIPTEN_BINDINGS(gate) {
  emscripten::class_<SentenceGate>("SentenceGate")
      .constructor<bool>()
      .function("push(text)", &SentenceGate::push)
      .function("end", &SentenceGate::end)
      .function("nextCheck", &SentenceGate::next_check)
      .function("settle(passed)", &SentenceGate::settle)
      .function("state", &state_of);
}
