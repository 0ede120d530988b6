#pragma once

#include "base/json.hpp"

// Decides when the agent may interrupt the user. web/features/notifications/notifications.ts has the shape of the
// state.
namespace runglass::trust {

// An action carries the user's own `day` (YYYY-MM-DD) and `hour`, and the `budget`. It is one of:
//   offer    with a `notification`; the state's `delivery` says what became of it
//   click, dismiss    with an `id`
//   mute, unmute      with a `category`, whose unread notifications are set aside and brought back
//   clearDigest
Json reduce_notifications(Json state, const Json& action);

}  // namespace runglass::trust
