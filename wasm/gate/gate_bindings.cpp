#include "../light_class.hpp"
#include "trust/sentence_gate.hpp"

namespace {

using runglass::trust::SentenceGate;

SentenceGate* create(bool whole) { return new SentenceGate(whole); }
unsigned state_of(const SentenceGate& gate) { return static_cast<unsigned>(gate.state()); }

}  // namespace

EMSCRIPTEN_BINDINGS(gate) {
  using namespace runglass::light_class;
  lifetime<create>("SentenceGate", "SentenceGate.delete");
  method<&SentenceGate::push>("SentenceGate.push");
  method<&SentenceGate::end>("SentenceGate.end");
  method<&SentenceGate::next_check>("SentenceGate.nextCheck");
  method<&SentenceGate::settle>("SentenceGate.settle");
  method<state_of>("SentenceGate.state");
}
