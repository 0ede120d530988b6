#pragma once

#include "thread/state.hpp"

// The actions that ask for an answer. Those that can be refused give the reason, or null.
namespace runglass {

const char* send(State& state, const action::Send& action);
// Both wait for the user if they would go past an effect that the question `confirmed` did not show.
const char* regenerate(State& state, const action::Regenerate& action, const Confirmation* confirmed);
const char* edit(State& state, const action::Edit& action, const Confirmation* confirmed);
const char* continue_answer(State& state);

const char* take_queued(State& state, std::string_view id, bool to_send);
void send_next_queued(State& state);

}  // namespace runglass
