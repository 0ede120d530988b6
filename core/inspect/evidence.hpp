#pragma once

#include <string_view>

#include "inspect/privacy.hpp"

namespace runglass {

// Prepares an artifact or a check's log for display: `{ format, lines: [{ kind, text, before?, after? }] }`, where
// `before` and `after` are line numbers. The format is `diff` for a unified diff, and otherwise `log`. Secrets and
// terminal codes are removed, and so is the middle of a very long text.
Json read_evidence(std::string_view text, const Privacy& privacy);

}  // namespace runglass
