#pragma once

#include <string_view>
#include <vector>

#include "markdown/backoff.hpp"
#include "markdown/node.hpp"

namespace runglass::trust {

// Finds where the sentences of a growing Markdown text end. A sentence takes in its closing quotes, emphasis and
// citation markers and the spaces after it. The end of a line ends one too, unless prose was wrapped there.
class SentenceSplitter {
 public:
  // Gives the end of the next complete sentence, or 0 if there is none yet. `text` is all of the text so far.
  markdown::Offset next(std::string_view text, bool finished);

 private:
  markdown::Offset begin_ = 0;
  markdown::Offset position_ = 0;
  markdown::Backoff backoff_;
  bool has_content_ = false;
  bool in_code_ = false;
};

// The sentences of a finished text, which together cover it.
std::vector<markdown::Span> split_sentences(std::string_view text);

}  // namespace runglass::trust
