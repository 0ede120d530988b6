#pragma once

#include <string_view>

#include "inspect/privacy.hpp"

namespace runglass {

// An artifact or a check's log, line by line: `{ format, lines: [{ kind, text, before?, after? }] }`.
// A unified diff is told by its first hunk. A log loses its terminal codes, and a long text its middle.
Json read_evidence(std::string_view text, const Privacy& privacy);

}  // namespace runglass
