#pragma once

#include <cstddef>
#include <string_view>

#include "base/json_parse.hpp"

namespace runglass {

// Reads JSON as nlohmann_json does, with none of the repairs of `parse_json`. Where it fails, `out` holds what was
// read so far.
JsonParse read_strict_json(std::string_view text, Json& out, std::size_t depth_max);

}  // namespace runglass
