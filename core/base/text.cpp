#include "base/text.hpp"

namespace runglass {

std::string concat(std::initializer_list<std::string_view> pieces) {
  std::string text;
  for (const std::string_view piece : pieces) text += piece;
  return text;
}

std::string decimal(std::uint64_t number) {
  char digits[20];
  char* first = std::end(digits);
  for (; number != 0 || first == std::end(digits); number /= 10) *--first = static_cast<char>('0' + number % 10);
  return {first, static_cast<std::size_t>(std::end(digits) - first)};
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
