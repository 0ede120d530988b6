#pragma once

#include <string_view>

#include "base/ascii.hpp"
#include "markdown/node.hpp"

namespace runglass::markdown {

// Reads a text that may still grow. Looking past the end of an unfinished text sets `starved`, which tells the caller
// that its decision must wait for more.
struct Reader {
  std::string_view text;
  Offset position = 0;
  bool finished = true;
  bool starved = false;

  // Gives 0 past the end. That cannot be mistaken for text, because the parser replaces every NUL.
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

  // Gives the end of `word` if it stands at `index`, or else 0. It ignores case, and `word` must be in lower case.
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
