#pragma once

#include <string>
#include <vector>

#include "base/json.hpp"
#include "markdown/inline_parser.hpp"

namespace runglass::trust {

// A block's text without its markup. For each byte, it knows the place on the screen and in the Markdown.
struct Prose {
  struct Place {
    markdown::Offset shown;   // In UTF-16 units of all the text that shows, less code blocks, formulas and markers.
    markdown::Offset source;  // In bytes of the Markdown.
    bool is_word;             // The byte is part of a word, outside code and citations.
  };

  std::string text;
  std::vector<Place> places;                // One more than `text` has bytes.
  std::vector<markdown::Offset> citations;  // Where a marker or a link stands that has a source behind it.
  bool is_all_bold = false;
};

// `shown` is where the block starts on the screen.
Prose read_prose(const markdown::Document& document, const markdown::Inlines& inlines, const Json& sources,
                 markdown::Offset shown);

}  // namespace runglass::trust
