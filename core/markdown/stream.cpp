#include "markdown/stream.hpp"

#include <algorithm>
#include <utility>

#include "markdown/html.hpp"

namespace runglass::markdown {
namespace {

// HTML is written by recursion, and offsets have 32 bits, so no setting may go past these.
constexpr Offset depth_ceiling = 256;
constexpr Offset bytes_ceiling = 256U << 20U;

}  // namespace

Stream::Stream(Options options) : document_(std::move(options)), parser_(document_), patcher_(document_) {
  document_.options.depth_max = std::min(document_.options.depth_max, depth_ceiling);
  document_.options.bytes_max = std::min(document_.options.bytes_max, bytes_ceiling);
}

bool Stream::push(std::string_view text) {
  if (ended_ || text.size() > document_.options.bytes_max - document_.source_size) return false;
  parser_.push(text);
  return true;
}

void Stream::end() {
  if (!std::exchange(ended_, true)) parser_.finish();
}

void Stream::stop() {
  if (!std::exchange(ended_, true)) parser_.catch_up();
}

const Document& Stream::document() {
  if (!ended_) parser_.catch_up();
  return document_;
}

std::string_view Stream::html() {
  html_.clear();
  append_html(html_, document());
  return html_;
}

}  // namespace runglass::markdown
