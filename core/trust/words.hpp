#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "markdown/node.hpp"

namespace runglass::trust {

enum class Punctuation : std::uint8_t { kept, dropped };

// A letter or a digit of any script.
bool is_word_character(char32_t c);

// Words are what spaces separate. In Chinese and Japanese, which have none, each character is one.
std::vector<markdown::Span> split_words(std::string_view text, Punctuation punctuation);

// The length of a JavaScript string that holds the text.
markdown::Offset utf16_size(std::string_view text);

}  // namespace runglass::trust
