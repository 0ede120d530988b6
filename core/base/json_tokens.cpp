#include "base/json_tokens.hpp"

#include <algorithm>

#include "base/byte_search.hpp"

namespace runglass {
namespace {

constexpr bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

JsonToken string_at(std::string_view text, std::size_t start) {
  std::size_t at = find_json_special(text, start + 1);
  if (at < text.size() && text[at] == '"') return {start, at + 1, true};
  while (at < text.size() && text[at] != '"') {
    at = find_json_escapable(text, std::min(at + (text[at] == '\\' ? 2 : 1), text.size()));
  }
  return {start, std::min(at + 1, text.size()), false};
}

JsonToken number_at(std::string_view text, std::size_t start) {
  std::size_t digits_end = start;
  while (digits_end < text.size() && is_decimal_digit(text[digits_end])) ++digits_end;
  const auto continues = [](char c) {
    return is_decimal_digit(c) || c == '.' || c == 'e' || c == 'E' || c == '+' || c == '-';
  };
  std::size_t end = digits_end;
  while (end < text.size() && continues(text[end])) ++end;
  return {start, end, end == digits_end && (text[start] != '0' || end == start + 1)};
}

}  // namespace

JsonToken json_token_at(std::string_view text, std::size_t start) {
  if (start < text.size() && text[start] == '"') return string_at(text, start);
  if (start < text.size() && (is_decimal_digit(text[start]) || text[start] == '-')) return number_at(text, start);
  return {start, start, false};
}

JsonToken next_json_token(std::string_view text, std::size_t from) {
  while (from < text.size() && text[from] != '"' && text[from] != '-' && !is_decimal_digit(text[from])) ++from;
  return json_token_at(text, from);
}

}  // namespace runglass
