#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace runglass::ascii {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_letter(char c) { return is_lower(static_cast<char>(c | 0x20)); }
constexpr bool is_alphanumeric(char c) { return is_letter(c) || is_digit(c); }
constexpr bool is_punctuation(char c) { return c > ' ' && c < 0x7F && !is_alphanumeric(c); }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_space(char c) { return is_blank(c) || c == '\n'; }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr bool is_control_or_space(char c) { return static_cast<unsigned char>(c) <= ' ' || c == 0x7F; }
constexpr char lower(char c) { return is_upper(c) ? static_cast<char>(c | 0x20) : c; }
constexpr bool is_hex(char c) { return is_digit(c) || (lower(c) >= 'a' && lower(c) <= 'f'); }

constexpr bool is_one_of(char c, const char* set) {
  while (*set != 0 && *set != c) ++set;
  return *set != 0;
}

// A set of characters with a quick test, for loops that look at every byte of a text.
class Set {
 public:
  consteval explicit Set(std::string_view members) {
    for (const char c : members) table_[static_cast<unsigned char>(c)] = true;
  }

  constexpr bool has(char c) const { return table_[static_cast<unsigned char>(c)]; }

  // The place of the first member from `from` on, or the text's size.
  std::uint32_t find_in(std::string_view text, std::uint32_t from = 0) const;

 private:
  bool table_[256] = {};
};

constexpr bool starts_ignoring_case(std::string_view text, std::string_view start) {
  if (text.size() < start.size()) return false;
  for (std::size_t index = 0; index < start.size(); ++index) {
    if (lower(text[index]) != lower(start[index])) return false;
  }
  return true;
}

}  // namespace runglass::ascii
