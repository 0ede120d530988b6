#pragma once

#include <string>
#include <string_view>

#include "markdown/node.hpp"

namespace runglass::markdown {

bool is_whitespace(char32_t c);
bool is_punctuation(char32_t c);
// Chinese, Japanese or Korean, with their punctuation and the fullwidth forms.
bool is_cjk(char32_t c);
constexpr bool is_hangul(char32_t c) { return c >= 0xAC00 && c <= 0xD7A3; }

// The private-use characters with which OpenAI's models mark citations.
inline constexpr char32_t control_opener = 0xE200;
inline constexpr char32_t control_closer = 0xE201;
inline constexpr char32_t control_separator = 0xE202;
constexpr bool is_control_mark(char32_t c) { return c >= control_opener && c <= 0xE206; }

// The code points that end and start at `index`, or a newline at either end of the text.
char32_t character_before(std::string_view text, Offset index);
char32_t character_at(std::string_view text, Offset index);

// The writing direction of the text's first letter.
Direction direction_of(std::string_view text);

void append_case_folded(std::string& out, char32_t c);

// Appends what the name of an HTML entity stands for, if it is one.
bool append_named_entity(std::string& out, std::string_view name);

}  // namespace runglass::markdown
