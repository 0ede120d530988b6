#pragma once

#include "thread/state.hpp"

namespace runglass {

// Asserts what must hold between any two inputs. A build with NDEBUG checks nothing. The cost follows the number of
// open calls, and not the length of the conversation.
void check_invariants(const State& state);

}  // namespace runglass
