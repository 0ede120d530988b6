#pragma once

#include "events/actions.hpp"
#include "events/reports.hpp"
#include "thread/state.hpp"

// Where the user's actions and the page's replies enter the reducer.
namespace runglass {

bool is_allowed(const State& state, ActionType type);
// An action that cannot be done changes nothing, and leaves a diagnostic that says why.
void perform(State& state, const Action& action);

// The reply to a cancel, a look-up, a page tool or feedback.
void on_reply(State& state, const report::Reply& reply);
void on_released(State& state, const report::Released& released);
// The network is back, or the page has asked again: whatever could not be found out is asked once more.
void ask_again(State& state);

}  // namespace runglass
