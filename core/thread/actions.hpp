#pragma once

#include "events/actions.hpp"
#include "thread/state.hpp"

// What the user can do, and when.
namespace runglass {

bool is_allowed(const State& state, ActionType type);
// An action that is not allowed changes nothing, and leaves a diagnostic.
void perform(State& state, ActionType type, const Json& action);
// Hands the answer to an effect to whatever asked for it. A late one matches nothing.
void on_reply(State& state, EffectId id, const Json& reply);

}  // namespace runglass
