#pragma once

#include <string_view>

#include "base/ascii.hpp"
#include "markdown/node.hpp"

namespace runglass::markdown {

// Reads a text that may still grow. A decision that looked past its end cannot be made yet, and `starved` says so.
struct Reader {
  std::string_view text;
  Offset position = 0;
  bool finished = true;
  bool starved = false;

  // 0 past the end: the parser lets no NUL in.
  char at(Offset index) {
    if (index < text.size()) return text[index];
    starved = !finished;
    return 0;
  }

  char peek() { return at(position); }

  bool take(char c) {
    if (peek() != c) return false;
    ++position;
    return true;
  }

  // The end of `word`, which is in lower case, if it stands at `index` in either case. Otherwise 0.
  Offset after_word(Offset index, const char* word);
  // The first place from `index` on that holds none of the characters.
  Offset after_any(Offset index, const char* characters);
  Offset after_run(Offset index);
  Offset after_blanks(Offset index) {
    while (ascii::is_blank(at(index))) ++index;
    return index;
  }
};

}  // namespace runglass::markdown
