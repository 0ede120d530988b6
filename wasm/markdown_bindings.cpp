#include <emscripten/bind.h>

#include <cstdint>
#include <string>

#include "light_class.hpp"
#include "markdown/stream.hpp"

namespace {

using runglass::markdown::Dialect;
using runglass::markdown::Stream;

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

}  // namespace

EMSCRIPTEN_BINDINGS(markdown) {
  using namespace runglass::light_class;
  lifetime<create>("MarkdownStream", "MarkdownStream.delete");
  method<step>("MarkdownStream.step");
}
