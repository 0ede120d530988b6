#pragma once

#include <cstddef>

#include "base/json_patch.hpp"
#include "thread/state.hpp"

// Where a conversation meets its memory limit.
namespace runglass {

// Patches the shared state or a part's data, within the conversation's budget, and logs the patch if it applied.
PatchStatus patch_value(State& state, Json& value, PatchLog& log, const Json& patch, std::size_t depth_max);

// Ends the run, and reads no more of its response.
void refuse_more_memory(State& state);

}  // namespace runglass
