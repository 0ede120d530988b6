#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace runglass::utf8 {

inline constexpr char32_t replacement = 0xFFFD;

struct Decoded {
  char32_t code_point;
  std::uint8_t size;  // At least 1.
  bool valid;         // Otherwise the code point is U+FFFD, and `size` covers what WHATWG replaces with it.
};

// The first code point of a text that is not empty.
Decoded decode(std::string_view text);

// Writes surrogates too, as three bytes: JSON strings may hold one half of a pair.
void append(std::string& text, char32_t code_point);

// The text with U+FFFD in place of each bad sequence.
std::string repaired(std::string_view text);

// The longest prefix of at most `size` bytes that ends between code points.
std::string_view prefix(std::string_view text, std::size_t size);

constexpr bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

// The surrogate that `append` wrote at the start of the text, or 0.
char32_t leading_surrogate(std::string_view text);

// Appends, and makes one code point of two surrogates that meet at the seam.
void join(std::string& text, std::string_view more);

// The text without a high surrogate at its end, whose other half is still to come.
std::string_view whole_characters(std::string_view text);

}  // namespace runglass::utf8
