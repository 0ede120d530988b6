#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/json.hpp"
#include "base/limits.hpp"

namespace runglass {

enum class JsonParse : std::uint8_t { ok, repaired_utf8, malformed, too_deep };

// Ask before parsing what a server sent, since a value in memory may be twenty times the size of its text.
bool has_more_values(std::string_view json, std::size_t limit);

// Reads one whole document. Where it fails, `out` is left absent.
JsonParse parse_json(std::string_view text, Json& out, std::size_t depth_max);

// The document, or an absent value.
Json parse_json(std::string_view text, std::size_t depth_max = Limits{}.json_depth);

}  // namespace runglass
