#include "base/utf8.hpp"

namespace runglass::utf8 {
namespace {

constexpr char32_t high_surrogates = 0xD800;
constexpr char32_t low_surrogates = 0xDC00;
constexpr std::size_t surrogate_size = 3;

unsigned byte_at(std::string_view text, std::size_t index) { return static_cast<unsigned char>(text[index]); }

}  // namespace

Decoded decode(std::string_view text) {
  const unsigned lead = byte_at(text, 0);
  if (lead < 0x80) return {lead, 1, true};
  if (lead < 0xC2 || lead > 0xF4) return {replacement, 1, false};
  const std::uint8_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  // The second byte's range rules out overlong forms, surrogates and what lies past U+10FFFF.
  unsigned least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  unsigned most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  char32_t code_point = lead & (0x7FU >> size);
  for (std::uint8_t index = 1; index < size; ++index) {
    if (index == text.size() || byte_at(text, index) < least || byte_at(text, index) > most) {
      return {replacement, index, false};
    }
    code_point = code_point << 6 | (byte_at(text, index) & 0x3F);
    least = 0x80;
    most = 0xBF;
  }
  return {code_point, size, true};
}

void append(std::string& text, char32_t code_point) {
  if (code_point < 0x80) return text.push_back(static_cast<char>(code_point));
  int more = code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
  text.push_back(static_cast<char>((0xFF80U >> more) | code_point >> (6 * more)));
  while (more-- > 0) text.push_back(static_cast<char>(0x80 | (code_point >> (6 * more) & 0x3F)));
}

std::string repaired(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const Decoded next = decode(text);
    append(result, next.code_point);
    text.remove_prefix(next.size);
  }
  return result;
}

std::string_view prefix(std::string_view text, std::size_t size) {
  while (size > 0 && size < text.size() && is_continuation(text[size])) --size;
  return text.substr(0, size);
}

char32_t leading_surrogate(std::string_view text) {
  if (text.size() < surrogate_size || byte_at(text, 0) != 0xED || byte_at(text, 1) < 0xA0) return 0;
  return 0xD000 | (byte_at(text, 1) & 0x3F) << 6 | (byte_at(text, 2) & 0x3F);
}

void join(std::string& text, std::string_view more) {
  const char32_t low = leading_surrogate(more);
  if (low >= low_surrogates) {
    const std::size_t whole = whole_characters(text).size();
    if (const char32_t high = leading_surrogate(std::string_view(text).substr(whole))) {
      text.resize(whole);
      append(text, 0x10000 + ((high - high_surrogates) << 10) + (low - low_surrogates));
      more.remove_prefix(surrogate_size);
    }
  }
  text += more;
}

std::string_view whole_characters(std::string_view text) {
  if (text.size() < surrogate_size) return text;
  const char32_t last = leading_surrogate(text.substr(text.size() - surrogate_size));
  if (last != 0 && last < low_surrogates) text.remove_suffix(surrogate_size);
  return text;
}

}  // namespace runglass::utf8
