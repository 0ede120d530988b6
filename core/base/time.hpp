#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

namespace runglass {

using Duration = double;  // Milliseconds.
using Instant = double;   // Milliseconds since the epoch.

inline constexpr Instant never = std::numeric_limits<Instant>::infinity();

// Reads ISO 8601 with a time, as `2027-01-02T03:04:05.678+01:00`. Anything else gives `never`.
Instant parse_instant(std::string_view text);

std::string format_instant(Instant instant);

// How long to wait before trying again. It doubles with each attempt, up to half a minute.
constexpr Duration back_off(Duration first, std::uint32_t attempt) {
  return std::min(first * (1U << std::min(attempt, 10U)), 30000.0);
}

}  // namespace runglass
