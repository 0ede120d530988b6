#pragma once

#include <string_view>

#include "thread/state.hpp"

namespace runglass {

// Says why a call has its status: `{ toolCallId, name, status, why, steps }`. It takes the latest call on the shown
// branch whose id or name is `which`, or the latest of all if `which` is empty. The result is absent if there is none.
Json explain_call(const State& state, std::string_view which);

}  // namespace runglass
