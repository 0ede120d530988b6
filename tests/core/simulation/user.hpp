#pragma once

#include <string>

#include "events/actions.hpp"
#include "simulation/dice.hpp"
#include "simulation/ledger.hpp"
#include "thread/actions.hpp"
#include "thread/state.hpp"

namespace runglass::simulation {

// Presses any action on anything, allowed or not. Only the user's word on an outcome is always true.
inline Json press_something(const State& state, Ledger& ledger, Dice& dice) {
  const auto any_type = [&] { return static_cast<ActionType>(dice.below(std::size(action_type_names))); };
  ActionType type = any_type();
  // Mostly it is one that takes the conversation further.
  for (const ActionType likely : {ActionType::retry, ActionType::respond, ActionType::approve, ActionType::confirm}) {
    if (is_allowed(state, likely) && dice.one_in(2)) type = likely;
  }
  if (!is_active(state.run.status) && dice.one_in(3)) type = ActionType::send;

  Json action = Json::typed(action_type_names[static_cast<std::size_t>(type)]);
  const Message& message = *dice.pick(state.tree.messages());
  if (type == ActionType::send || type == ActionType::edit) action.set("text", "Hi");
  if (type == ActionType::send && dice.one_in(3)) action.set("whenWorking", "interrupt");
  if (type == ActionType::respond) action.set("output", "ok");
  if (type == ActionType::give_feedback) action.set("feedback", Json::typed("thumb").set("value", "up"));
  if (type != ActionType::regenerate || dice.one_in(2)) action.set("messageId", message.id);
  if (!state.queue.empty()) action.set("id", dice.pick(state.queue).id);
  if (ledger.calls.empty()) return action;

  const bool picks_open = type != ActionType::undo && !state.open_calls.empty() && !dice.one_in(8);
  const std::string id = picks_open ? dice.pick(state.open_calls)->id : dice.pick(ledger.calls).first;
  if (TrueCall& call = ledger.calls[id]; type == ActionType::resolve_outcome && call.effects > 0) {
    call.page_was_told = true;
    action.set("status", "completed");
  }
  if (type == ActionType::approve) ledger.calls[id].approved_here = true;
  return action.set("toolCallId", id);
}

}  // namespace runglass::simulation
