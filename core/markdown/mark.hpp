#pragma once

#include <cstdint>

#include "markdown/link_syntax.hpp"
#include "markdown/node.hpp"

namespace runglass::markdown {

// A stretch of inline text that means something other than itself. Whatever lies between marks is plain text.
struct Mark {
  enum class Role : std::uint8_t {
    literal,  // An opener or a closer that has not found its partner.
    open,
    close,
    escape,  // A backslash escape, or an HTML entity.
    newline,
    line_break,
    code,
    math,
    display_math,
    url,
    www,
    email,
    footnote,
    citation,
    control,  // A provider's own markup, of which only `inside` shows.
  };

  Span at;
  Role role = Role::literal;
  Kind kind = Kind::text;  // The kind of node that an `open` or `close` mark stands for.
  bool pending = false;
  Offset number = 0;  // A footnote's number.
  Span inside;        // The content of code, math or an autolink, without its markers.
  Target target;
};

}  // namespace runglass::markdown
