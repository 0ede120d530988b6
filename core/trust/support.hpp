#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/json.hpp"

namespace runglass::trust {

// From the most support to the least.
enum class Level : std::uint8_t { supported, partly_supported, no_source };
inline constexpr const char* level_names[] = {"supported", "partly_supported", "no_source"};

// Takes "Partly supported" and "partly-supported" too.
std::optional<Level> read_level(std::string_view name);

// Rates how well an answer's sources support it.
//
// Takes `texts` (text parts), `sources`, the backend's `signal`, `thresholds` for a score, and the Markdown `dialect`
// and `depth`. Gives `level`, the counts `claims` and `supported`, and for each of `texts` what a view must draw.
Json assess(const Json& answer);

}  // namespace runglass::trust
