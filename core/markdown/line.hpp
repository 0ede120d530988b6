#pragma once

#include "markdown/reader.hpp"

namespace runglass::markdown {

// A reader of one line that counts columns, where a marker may use up only a part of a tab.
struct Line : Reader {
  static constexpr Offset tab_width = 4;

  Offset column = 0;
  bool inside_tab = false;
  // Set by look_ahead: where the next thing that is not blank starts, and how many columns lie before it.
  Offset first = 0;
  Offset indent = 0;

  Offset to_tab_stop(Offset from) const { return tab_width - from % tab_width; }

  // Gives the character at `first`.
  char look_ahead() {
    indent = 0;
    for (first = position; ascii::is_blank(at(first)); ++first) {
      indent += text[first] == '\t' ? to_tab_stop(column + indent) : 1;
    }
    return at(first);
  }

  // Passes the indentation and a marker that ends at `end`.
  void skip_to(Offset end) {
    column += indent + (end - first);
    position = end;
    inside_tab = false;
  }

  // Passes at most so many columns of blanks.
  void skip_columns(Offset count) {
    for (; count > 0 && position < text.size() && ascii::is_blank(text[position]); --count) {
      inside_tab = text[position] == '\t' && to_tab_stop(column) > 1;
      ++column;
      if (!inside_tab) ++position;
    }
  }
};

}  // namespace runglass::markdown
