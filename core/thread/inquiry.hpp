#pragma once

#include "events/reports.hpp"
#include "thread/state.hpp"

// Finding out what became of calls that were cut off. Only evidence ends `cancelling`.
namespace runglass {

// Asks about each call whose time has come, and gives up on questions that got no answer.
void pursue_inquiries(State& state);
// Stops waiting for a cancel reply before asking. With `again`, also asks about those given up on.
void hasten_inquiries(State& state, bool again);

// Whether the shown branch has a call whose outcome is open. The user cannot see or settle one on another branch.
bool shows_open_outcome(const State& state);
// Whether the request that is due waits for a look-up.
bool awaits_lookup(const State& state);
// Whether every outcome that is open on the shown branch is so only because its look-up got a 401. A request then asks
// for them again first.
bool only_lacks_credentials(const State& state);
void repeat_refused_lookups(State& state);

void on_lookup_reply(State& state, Part& part, const report::Reply& reply);
// Gives the `id` and `name` of those that were news and may have had an effect.
Json take_operations(State& state, const UnsettledRun& cancel, const Json& operations);
// The server's word on calls that a request had said were declined, or had approved in vain.
void take_corrections(State& state, const Json& operations);

}  // namespace runglass
