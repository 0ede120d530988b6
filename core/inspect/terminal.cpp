#include "inspect/terminal.hpp"

#include "base/utf8.hpp"

namespace runglass {
namespace {

bool is_control(char32_t c) {
  const bool reorders = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  return c < 0x20 || (c >= 0x7F && c <= 0x9F) || c == 0x2028 || c == 0x2029 || reorders;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const utf8::Decoded next = utf8::decode(text);
    text.remove_prefix(next.size);
    if (!is_control(next.code_point)) {
      utf8::append(shown, next.code_point);
      continue;
    }
    shown += "\\u";
    for (const unsigned shift : {12U, 8U, 4U, 0U}) shown += "0123456789abcdef"[next.code_point >> shift & 15U];
  }
  return shown;
}

}  // namespace runglass
