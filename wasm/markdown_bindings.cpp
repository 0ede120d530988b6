// web/views/markdown/parser.ts is the other side.
#include <emscripten/bind.h>

#include <cstdint>
#include <optional>
#include <string>

#include "markdown/stream.hpp"

namespace {

using runglass::markdown::Dialect;
using runglass::markdown::Stream;

// What happens to the stream after the text, and what the caller wants back.
enum Then : std::uint8_t { more, end, stop };
enum Output : std::uint8_t { nothing, html, patches };

Stream* create(unsigned dialect, bool citations, const std::string& image_origins, unsigned depth_max,
               unsigned bytes_max) {
  return new Stream({static_cast<Dialect>(dialect), citations, image_origins, depth_max, bytes_max});
}

// All that a frame needs, in one call. Gives nothing if the text was refused.
std::optional<std::string> step(Stream& stream, const std::string& text, unsigned then, unsigned output) {
  if (!text.empty() && !stream.push(text)) return std::nullopt;
  if (then == end) stream.end();
  if (then == stop) stream.stop();
  return std::string(output == html ? stream.html() : output == patches ? stream.patches() : "");
}

}  // namespace

EMSCRIPTEN_BINDINGS(markdown) {
  emscripten::register_optional<std::string>();
  emscripten::class_<Stream>("MarkdownStream")
      .constructor(&create, emscripten::allow_raw_pointers())
      .function("step(text, then, output)", &step);
}
