#pragma once

#include <cstddef>
#include <string_view>

// Finds the strings and numbers of a JSON text without reading them. It checks nothing: that is the parser's job.
namespace runglass {

struct JsonToken {
  std::size_t start = 0;
  std::size_t end = 0;
  // A string of ASCII with no escapes, or a whole number with no sign. It needs no parser: its text is its value.
  bool plain = false;

  std::string_view in(std::string_view text) const { return {text.data() + start, end - start}; }
};

// The string, with its quotes, or the number that begins at `start`. Empty if neither does.
JsonToken json_token_at(std::string_view text, std::size_t start);
// The first string or number from `from` on, which must not be inside one. Empty if there is none.
JsonToken next_json_token(std::string_view text, std::size_t from);

}  // namespace runglass
