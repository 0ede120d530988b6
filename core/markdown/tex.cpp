#include "markdown/tex.hpp"

#include "markdown/characters.hpp"

namespace runglass::markdown {
namespace {

constexpr const char* environments[] = {"align",   "flalign", "equation", "eqnarray", "gather",      "multline",
                                        "split",   "array",   "cases",    "dcases",   "matrix",      "pmatrix",
                                        "bmatrix", "vmatrix", "cd}",      "rcases",   "smallmatrix", "displaymath"};

}  // namespace

bool has_tex_syntax(std::string_view text) {
  Reader reader{text};
  for (Offset index = 0; index < text.size(); ++index) {
    const char c = text[index];
    const char next = reader.at(index + 1);
    if (c == '^' || (c == '_' && next == '{') ||
        (c == '\\' && (ascii::is_letter(next) || ascii::is_one_of(next, "{%"))))
      return true;
  }
  return false;
}

bool has_prose(std::string_view text) {
  Reader reader{text};
  for (Offset index = 0; index < text.size(); ++index) {
    // Greek letters are symbols, and the scripts from Cyrillic on are not.
    const char32_t c = character_at(text, index);
    if (is_cjk(c) || (c >= 0x400 && c < 0x2000)) return true;
    if (!ascii::is_lower(text[index]) || (index > 0 && text[index - 1] != ' ')) continue;
    Offset end = index;
    while (ascii::is_lower(reader.at(end))) ++end;
    const std::string_view word = Span{index, end}.of(text);
    // "ax + by" has short words too, but only operators stand beside them.
    const bool adjoins = reader.at(end) == ' ' && ascii::is_alphanumeric(reader.at(end + 1));
    const bool ends_clause =
        index > 0 ? reader.at(end) == 0 || ascii::is_one_of(reader.at(end), ",.)") : end == text.size();
    if ((word.size() > 1 && adjoins) || (word.size() > 2 && ends_clause) || word == "or" || word == "to" ||
        word == "and") {
      return true;
    }
  }
  return false;
}

Offset after_math_environment(Reader& reader, Offset at) {
  if (reader.at(at) != '{') return 0;
  for (const char* name : environments) {
    Offset end = reader.after_word(at + 1, name);
    if (end == 0) continue;
    if (reader.text[end - 1] == '}') return end;
    for (const char* suffix : {"ed", "at", "*"}) {
      if (const Offset longer = reader.after_word(end, suffix)) end = longer;
    }
    return reader.at(end) == '}' ? end + 1 : 0;
  }
  return 0;
}

}  // namespace runglass::markdown
