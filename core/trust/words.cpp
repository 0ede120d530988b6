#include "trust/words.hpp"

#include "base/utf8.hpp"
#include "markdown/characters.hpp"

namespace runglass::trust {
namespace {

// The Markdown parser never sees a carriage return, but a draft or a source may have one.
bool is_space(char32_t c) { return c == '\r' || markdown::is_whitespace(c); }

bool is_hangul(char32_t c) { return (c >= 0x1100 && c <= 0x11FF) || (c >= 0xAC00 && c <= 0xD7FF); }

}  // namespace

bool is_word_character(char32_t c) { return !is_space(c) && !markdown::is_punctuation(c); }

std::vector<markdown::Span> split_words(std::string_view text, Punctuation punctuation) {
  std::vector<markdown::Span> words;
  bool in_word = false;
  for (markdown::Offset at = 0; at < text.size();) {
    const utf8::Decoded next = utf8::decode(text.substr(at));
    const char32_t c = next.code_point;
    const bool counts = punctuation == Punctuation::kept ? !is_space(c) : is_word_character(c);
    const bool stands_alone = markdown::is_cjk(c) && !is_hangul(c) && is_word_character(c);
    if (counts && (!in_word || stands_alone)) words.push_back({at, at});
    at += next.size;
    if (counts) words.back().end = at;
    in_word = counts && !stands_alone;
  }
  return words;
}

markdown::Offset utf16_size(std::string_view text) {
  markdown::Offset size = 0;
  for (const char byte : text) {
    if (!utf8::is_continuation(byte)) size += static_cast<unsigned char>(byte) >= 0xF0 ? 2 : 1;
  }
  return size;
}

}  // namespace runglass::trust
