#pragma once

#include "base/json.hpp"
#include "base/limits.hpp"

namespace runglass {

// Applies an RFC 6902 patch whole, or returns false and leaves the document as it was.
// A patch may not nest the document past the limit, nor copy more than one event could carry.
bool apply_json_patch(Json& document, const Json& patch, const Limits& limits);

// The operation that adds an item to the end of an array.
Json appending(const Json& item);

}  // namespace runglass
