// OpenAI's models write citations and widgets between private-use characters: U+E200, a kind, fields that each follow
// U+E202, and U+E201. No font draws them, and the ids in them mean nothing to a reader.
#include "markdown/characters.hpp"
#include "markdown/inline_scanner.hpp"

namespace runglass::markdown {
namespace {

constexpr Offset mark_size = 3;

// The words that stand in the sentence: the name in entity["city","Oslo"], or the title of a link or a video.
Span shown_words(std::string_view text, Span inside) {
  const std::string_view all = inside.of(text);
  const std::size_t kind_size = all.find("\uE202");
  if (kind_size == std::string_view::npos) return {};
  const std::string_view kind = Span{0, static_cast<Offset>(kind_size)}.of(all);
  Span words{inside.begin + size_of(kind) + mark_size, inside.begin + size_of(kind) + mark_size};
  if (kind == "url" || kind == "video") {
    while (!is_control_mark(character_at(text, words.end))) ++words.end;
    return words;
  }
  if (!kind.ends_with("entity")) return {};
  for (int quotes = 0; words.end < inside.end; ++words.end) {
    if (text[words.end] != '"' || text[words.end - 1] == '\\') continue;
    if (++quotes == 4) return words;
    words.begin = words.end + 1;
  }
  return {};
}

}  // namespace

Offset InlineScanner::scan_control_mark(Offset at) {
  const std::string_view text = reader_.text;
  const char32_t mark = character_at(text, at);
  if (!is_control_mark(mark)) return at + 1;
  Offset end = at + mark_size;
  if (mark == control_opener) {
    Span inside{end, end};
    char32_t c = 0;
    while (reader_.at(inside.end) != 0 && (c = character_at(text, inside.end)) != control_closer && c != control_opener)
      ++inside.end;
    if (c == control_closer) {
      add({at, inside.end + mark_size}, Mark::Role::control).inside = shown_words(text, inside);
      return inside.end + mark_size;
    }
    if (reader_.starved && may_wait(at)) return hold(at);
    reader_.starved = false;
  }
  // A mark that was cut off, or a field on its own, takes only its id with it.
  if (mark == control_opener || (mark == control_separator && reader_.after_word(end, "turn") != 0)) {
    while (ascii::is_alphanumeric(reader_.at(end))) ++end;
  }
  return reader_.starved ? hold(at) : add({at, end}, Mark::Role::control).at.end;
}

}  // namespace runglass::markdown
