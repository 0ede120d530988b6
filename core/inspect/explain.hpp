#pragma once

#include <string_view>

#include "thread/state.hpp"

namespace runglass {

// Why a call of the shown branch is in its state: `{ toolCallId, name, status, why, steps }`. It is the latest call
// with this id or name, or of all if `which` is empty. Absent if there is none.
Json explain_call(const State& state, std::string_view which);

}  // namespace runglass
