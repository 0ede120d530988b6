#include "thread/confirmation.hpp"

#include <algorithm>
#include <utility>

#include "thread/unsettled.hpp"

namespace runglass {
namespace {

// What lies after a prompt on the shown branch.
struct Passed {
  Json effects = Json::array();  // The irreversible calls that ran, or may have.
  bool unsettled = false;
};

Passed passed_after(const Message& prompt) {
  Passed passed;
  for (const Message* message = &prompt; message != nullptr; message = message->shown_child) {
    for (const Part* part : message->parts) {
      passed.unsettled = passed.unsettled || part->unsettled;
      if (!part->call || part->call->risk != Risk::irreversible) continue;
      const ToolCall& call = *part->call;
      if (!may_have_run(call) || call.approval.decision == Approval::Decision::answered) continue;
      passed.effects.add(Json::Kind::object).set("id", call.shown_id).set("name", call.name);
    }
  }
  return passed;
}

// Where the backend can account for its runs, it is asked before the user is.
bool is_in_doubt_for_good(const State& state) { return !state.config.accounts_for_runs && is_in_doubt(state); }

bool covers(const Json& confirmed, const Json& effects, bool unsettled) {
  const auto was_shown = [&](const Json& call) { return std::ranges::count(confirmed["tools"], call) > 0; };
  return std::ranges::all_of(effects, was_shown) && (!unsettled || confirmed["unsettled"].is_true());
}

void ask(State& state, const Json& action, const Json& effects, bool unsettled) {
  const std::string_view leaf_id = state.tree.leaf().id;
  state.confirmation = Json::object();
  state.confirmation.set("request", action).set("tools", effects);
  state.confirmation.set("messageId", action["messageId"].is_string() ? action.string("messageId") : leaf_id);
  state.confirmation.set_if_true("unsettled", unsettled);
}

bool passes(State& state, const Json& action, const Json& effects, bool unsettled, const Json& confirmed) {
  if (!covers(confirmed, effects, unsettled)) {
    ask(state, action, effects, unsettled);
    return false;
  }
  if (confirmed["unsettled"].is_true()) waive_unsettled(state);
  return true;
}

}  // namespace

bool may_go_back(State& state, const Message& prompt, const Json& action, const Json& confirmed) {
  const Passed passed = passed_after(prompt);
  const bool unsettled = is_in_doubt_for_good(state) || (passed.unsettled && runs_effects_unasked(state));
  return passes(state, action, passed.effects, unsettled, confirmed);
}

Json unseen_effects(const State& state) {
  Json effects = Json::array();
  for (const Json& call : state.run.unseen_calls) {
    const Part* const part = state.tree.find_shown_call(call.string("id"));
    if (part != nullptr && may_have_run(*part->call)) effects.push(call);
  }
  return effects;
}

bool may_retry(State& state, const Json& confirmed) {
  if (!passes(state, Json::typed("retry"), unseen_effects(state), is_in_doubt_for_good(state), confirmed)) return false;
  state.run.unseen_calls = {};
  return true;
}

void ask_before_retry(State& state, bool unsettled) {
  ask(state, Json::typed("retry"), unseen_effects(state), unsettled);
}

}  // namespace runglass
