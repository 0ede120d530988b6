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
    escape,  // Also an entity.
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
  };

  Span at;
  Role role = Role::literal;
  Kind kind = Kind::text;  // Of what opens or closes.
  bool pending = false;
  Offset number = 0;  // Of a footnote.
  Span inside;        // What shows of code, math or an autolink.
  Target target;
};

}  // namespace runglass::markdown
