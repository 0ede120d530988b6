#pragma once

#include <string_view>

#include "markdown/node.hpp"

namespace runglass::markdown {

// Finds the first letter of a block's sentence, in text that arrives in pieces. Code, formulas, the targets of links
// and control marks are Latin in any language, so they do not count.
class SentenceDirection {
 public:
  Direction read(std::string_view piece);

 private:
  char32_t closer_ = 0;  // What ends the stretch that is being passed, or 0.
  char32_t last_ = 0;
  bool is_escaped_ = false;  // The closer counts only after a backslash.
};

}  // namespace runglass::markdown
