#pragma once

#include "base/json.hpp"

// What the agent remembers: the server's list, with the user's unconfirmed changes laid over it. A refused change is
// simply taken away, so it never undoes a later one.
namespace runglass::trust {

// The state has `confirmed` and `pending`, and gets `shown`. An action is one of:
//   loaded   with `memories`
//   change   with `id`, and `text` unless it deletes
//   settled  with `accepted`, for the oldest change
Json reduce_memory(Json state, const Json& action);

}  // namespace runglass::trust
