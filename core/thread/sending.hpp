#pragma once

#include "thread/state.hpp"

// The actions that ask for an answer. Those that can be refused give the reason, or null.
namespace runglass {

const char* send(State& state, const Json& action);
// An edit or a regeneration. It waits if it would go past an effect that the question `confirmed` did not show.
const char* redo(State& state, const Json& action, const Json& confirmed);

const char* take_queued(State& state, std::string_view id, bool to_send);
void send_next_queued(State& state);

}  // namespace runglass
