#include "base/text.hpp"

namespace runglass {

std::string concat(std::initializer_list<TextPiece> pieces) {
  std::string text;
  for (const std::string_view piece : pieces) text += piece;
  return text;
}

std::size_t index_in(std::span<const char* const> words, std::string_view word) {
  std::size_t index = 0;
  while (index < words.size() && word != words[index]) ++index;
  return index;
}

std::string_view inline_content(std::string_view url) {
  const std::size_t comma = url.find(',');
  const bool base64 =
      url.starts_with("data:") && comma != std::string_view::npos && url.substr(0, comma).ends_with(";base64");
  return base64 ? url.substr(comma + 1) : std::string_view();
}

}  // namespace runglass
