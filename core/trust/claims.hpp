#pragma once

#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "markdown/node.hpp"

namespace runglass::trust {

// A sentence or a table's row that states something. Headings, code, questions and lines that only introduce a list
// are not claims.
struct Claim {
  markdown::Span shown;  // Its place on the screen, in the units of Prose::Place::shown.
  bool supported = false;
};

// Where to draw the marker of a citation that came as a range of the text.
struct Anchor {
  std::size_t citation;
  markdown::Offset shown;
};

struct Claims {
  std::vector<Claim> claims;
  std::vector<Anchor> anchors;
  markdown::Offset shown_size = 0;
};

// `part` is a text part as the snapshot has it.
Claims find_claims(const Json& part, const Json& sources, markdown::Options options = {});

}  // namespace runglass::trust
