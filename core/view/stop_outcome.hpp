#pragma once

#include "base/json.hpp"
#include "thread/state.hpp"

namespace runglass {

// What a Stop came to, for an answer that it ended: a `verdict`, and the keys of the calls that `wentThrough`, that
// `neverRan` and that are `inDoubt`. Calls that only read are left out. Absent for any other message.
Json describe_stop(const State& state, const Message& message);

}  // namespace runglass
