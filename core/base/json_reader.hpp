#pragma once

#include "base/json_parse.hpp"

namespace runglass {

// JSON by the letter of its standard. This is the hot path: it overwrites `out` in place, so a document
// of the same shape as the last allocates nothing. Where it fails, `out` holds what was read so far.
JsonParse read_strict_json(std::string_view text, Json& out, std::size_t depth_max);

}  // namespace runglass
