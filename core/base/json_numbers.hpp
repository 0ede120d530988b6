#pragma once

#include "base/json.hpp"

// The core keeps a number's digits, and JavaScript rounds them to a double. These find where that could matter.
namespace runglass {

// Whether some number in the value has more digits, or a larger exponent, than a double is sure to keep.
bool has_long_number(const Json& value);
// Whether some number would become another: a whole number past 2^53, or one too large to hold at all.
bool has_unsafe_number(const Json& value);

}  // namespace runglass
