#pragma once

#include "events/actions.hpp"
#include "thread/state.hpp"

// The user's answers about a call. Each gives the reason why nothing was done, or null.
namespace runglass {

const char* approve(State& state, const action::Approve& action);
const char* reject(State& state, const action::Reject& action);
const char* respond(State& state, const action::Respond& action);
const char* resolve_outcome(State& state, const action::ResolveOutcome& action);

// Answers each waiting call that the user's standing approval covers.
void approve_allowed_calls(State& state);

}  // namespace runglass
