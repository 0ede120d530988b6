// Any text, streamed in any pieces, ends as the same HTML and the same patched tree as when it is read whole.
#include <cstdint>
#include <cstdlib>
#include <string>

#include "markdown/patched_tree.hpp"
#include "trust/sentences.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace runglass;
  using namespace runglass::markdown;
  if (size < 2) return 0;
  const Options options{.dialect = static_cast<Dialect>(std::min(data[0] & 3, 2)),
                        .citations = (data[0] & 4) != 0,
                        .image_origins = "self https://example.com",
                        .depth_max = (data[0] & 8) != 0 ? 3U : 64U};
  const std::string_view bytes(reinterpret_cast<const char*>(data) + 2, size - 2);
  const std::string text = utf8::repaired(bytes);
  const Rendered whole = stream_in_pieces(text, text.size(), options);
  if (stream_in_pieces(text, 1 + data[1] % 16, options) != whole) std::abort();
  if (whole.html.find("<script") != std::string::npos || whole.html.find("href=\"javascript:") != std::string::npos) {
    std::abort();
  }

  // Bytes that are not UTF-8 need only be survived.
  Stream raw(options);
  raw.push(bytes);
  raw.html();
  raw.stop();
  raw.patches();
  trust::split_sentences(bytes);
  return 0;
}
