#pragma once

#include <string_view>

#include "base/json.hpp"

namespace runglass::trust {

// Checks whether answers that were shown as better supported really were right more often.
//
// The golden set is JSON Lines, each with a `level` and whether the answer was `correct`. The result has `faults`, and
// for each of the `levels` its `right`, `total`, `accuracy` and 95% interval, `low` to `high`. The `verdict` is
// `tracks`, `flat` (the differences may be chance), `inverted` (a lower level is right more often) or `one_level`.
Json calibrate(std::string_view golden_set);

}  // namespace runglass::trust
