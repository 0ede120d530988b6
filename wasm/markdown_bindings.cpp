#include <emscripten/bind.h>

#include <cstdint>
#include <string>

#include "light_class.hpp"
#include "markdown/stream.hpp"
#include "trust/sentence_gate.hpp"

namespace {

using runglass::markdown::Dialect;
using runglass::markdown::Stream;
using runglass::trust::SentenceGate;

// As in web/markdown/parser.ts.
enum Then : std::uint8_t { more, end, stop };
enum Output : std::uint8_t { nothing, html, patches };

Stream* create(unsigned dialect, bool citations, const std::string& image_origins, unsigned depth_max,
               unsigned bytes_max) {
  return new Stream({static_cast<Dialect>(dialect), citations, image_origins, depth_max, bytes_max});
}

// All that a frame needs, in one crossing. Gives the address of the output, or 0 if the text was refused.
std::uintptr_t step(Stream& stream, const std::string& text, unsigned then, unsigned output) {
  if (!text.empty() && !stream.push(text)) return 0;
  if (then == end) stream.end();
  if (then == stop) stream.stop();
  const std::string_view result = output == html ? stream.html() : output == patches ? stream.patches() : "";
  return reinterpret_cast<std::uintptr_t>(result.data());
}

SentenceGate* create_gate(bool whole) { return new SentenceGate(whole); }
unsigned state_of(const SentenceGate& gate) { return static_cast<unsigned>(gate.state()); }

}  // namespace

EMSCRIPTEN_BINDINGS(markdown) {
  using namespace runglass::light_class;
  lifetime<create>("MarkdownStream", "MarkdownStream.delete");
  method<step>("MarkdownStream.step");
  lifetime<create_gate>("SentenceGate", "SentenceGate.delete");
  method<&SentenceGate::push>("SentenceGate.push");
  method<&SentenceGate::end>("SentenceGate.end");
  method<&SentenceGate::next_check>("SentenceGate.nextCheck");
  method<&SentenceGate::settle>("SentenceGate.settle");
  method<state_of>("SentenceGate.state");
}
