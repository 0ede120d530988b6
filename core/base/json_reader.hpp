#pragma once

#include <array>

#include "base/json_lexer.hpp"
#include "base/json_parse.hpp"

namespace runglass {

// Where a document's first strings and numbers stand in its text, keys aside.
struct JsonLeaves {
  struct Leaf {
    Json* value;
    std::size_t start;
    std::size_t end;
  };

  std::array<Leaf, 48> all;
  std::size_t count = 0;
};

// JSON by the letter of its standard. This is the hot path: it overwrites `out` in place, so a document
// of the same shape as the last allocates nothing. Only such a one gives `leaves`, as a new value may move the others.
// Where it fails, `out` holds what was read so far.
JsonParse read_strict_json(std::string_view text, Json& out, std::size_t depth_max, JsonLeaves* leaves = nullptr);

// Overwrites a value that has no children with the lexer's last token, if that is a string or a number.
bool read_leaf(const JsonLexer& lexer, JsonLexer::Token token, Json& out);

}  // namespace runglass
