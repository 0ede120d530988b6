#pragma once

#include <string_view>

#include "thread/state.hpp"

// "Allow for this conversation": the user's standing approval of a tool. It answers an approval just as a press of the
// button would, so the server still runs only what it asked. Nobody reads such a call, so it is never given to one
// that could repeat earlier work.
namespace runglass {

// Whether the page permits a standing approval for this call's tool, and the request asks for nothing but the call.
bool can_allow(const State& state, const ToolCall& call);
void allow(State& state, const ToolCall& call);
// Gives the reason why nothing was done, or null.
const char* revoke(State& state, std::string_view name);

// The waiting call that a standing approval answers next, or null. Each call is considered once.
Part* next_allowed_call(State& state);

}  // namespace runglass
