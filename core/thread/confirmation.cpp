#include "thread/confirmation.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "thread/unsettled.hpp"

namespace runglass {
namespace {

// What lies after a prompt: on the shown branch, and on any other if its outcome is open.
struct Passed {
  Json effects = Json::array();  // The irreversible calls that ran, or may have.
  bool unsettled = false;
};

Passed passed_after(const State& state, const Message& prompt) {
  Passed passed;
  for (const Message* message = &prompt; message != nullptr; message = message->shown_child) {
    for (const Part* part : message->parts) {
      passed.unsettled = passed.unsettled || part->unsettled;
      if (!part->call || part->call->risk != Risk::irreversible) continue;
      const ToolCall& call = *part->call;
      if (!may_have_run(call) || call.approval.decision == Approval::Decision::answered) continue;
      passed.effects.push(named_call(call));
    }
  }
  for (const Part* part : state.open_calls) {
    const ToolCall& call = *part->call;
    if (call.status != ToolStatus::cancelling || call.risk == Risk::read) continue;
    if (leads_to(prompt, part->message) && !leads_to(*part->message, &state.tree.leaf()))
      passed.effects.push(named_call(call));
  }
  return passed;
}

// Where the backend can account for its runs, it is asked before the user is.
bool is_in_doubt_for_good(const State& state) { return !state.config.accounts_for_runs && is_in_doubt(state); }

bool covers(const Confirmation& confirmed, const Confirmation& question) {
  const auto was_shown = [&](const Json& call) { return std::ranges::count(confirmed.calls, call) > 0; };
  return std::ranges::all_of(question.calls, was_shown) && (confirmed.unsettled || !question.unsettled);
}

bool passes(State& state, Confirmation question, const Confirmation* confirmed) {
  if (!covers(confirmed != nullptr ? *confirmed : Confirmation{}, question)) {
    state.confirmation = std::move(question);
    return false;
  }
  if (confirmed != nullptr && confirmed->unsettled) waive_unsettled(state);
  return true;
}

void mark_as_seen(State& state, const Json& calls) {
  Json unseen;
  for (const Json& call : state.run.unseen_calls) {
    if (std::ranges::count(calls, call) == 0) unseen.push(call);
  }
  state.run.unseen_calls = std::move(unseen);
}

Confirmation retry_question(const State& state, bool unsettled) {
  return {action::Retry{}, state.tree.leaf().id, unseen_effects(state), unsettled};
}

}  // namespace

bool may_go_back(State& state, const Message& prompt, Confirmation question, const Confirmation* confirmed) {
  Passed passed = passed_after(state, prompt);
  question.calls = std::move(passed.effects);
  question.unsettled = is_in_doubt_for_good(state) || (passed.unsettled && runs_effects_unasked(state));
  if (!passes(state, std::move(question), confirmed)) return false;
  if (confirmed != nullptr) mark_as_seen(state, confirmed->calls);
  return true;
}

Json unseen_effects(const State& state) {
  Json effects = Json::array();
  for (const Json& call : state.run.unseen_calls) {
    const Part* const part = state.tree.find_shown_call(call.string("id"));
    if (part == nullptr || !may_have_run(*part->call) || leads_to(*part->message, state.run.answer)) continue;
    if (std::ranges::count(effects, call) == 0) effects.push(call);
  }
  return effects;
}

bool may_retry(State& state, const Confirmation* confirmed) {
  if (!passes(state, retry_question(state, is_in_doubt_for_good(state)), confirmed)) return false;
  state.run.unseen_calls = {};
  return true;
}

void ask_before_retry(State& state, bool unsettled) { state.confirmation = retry_question(state, unsettled); }

Json calls_on_other_branches(const State& state) {
  Json calls;
  const auto add = [&calls](const Part& part) {
    // A call that only reads is named too, since the backend may not know its risk.
    if (!part.call || part.call->on_page() || part.call->card_only()) return;
    const Message* prompt = part.message;
    while (prompt->role != Role::user && prompt->parent != nullptr) prompt = prompt->parent;
    Json call = Json::object();
    call.set("toolCallId", part.id).set("turn", prompt->wire_id()).set("runId", part.call->run_id);
    call.set_number("step", part.step).set_bool("hasResult", part.call->status == ToolStatus::completed);
    // History does not say which run made a call, and models reuse ids.
    if (part.call->run_id.empty()) call.set("name", part.call->name).set("input", part.call->input.value());
    calls.push(call);
  };
  // A branch begins only where a message has several children, and most threads have none.
  std::vector<const Message*> left;
  for (const Message* kept = state.run.answer; kept->parent != nullptr; kept = kept->parent) {
    for (const Message* sibling : kept->parent->children) {
      if (sibling != kept) left.push_back(sibling);
    }
    // The history has these only as news, where a backend would not find them.
    for (const Part* part : kept->parts) {
      if (part->call && may_have_run(*part->call) && (part->left_out || part->call->told["half"].is_true())) add(*part);
    }
  }
  while (!left.empty()) {
    const Message& message = *left.back();
    left.pop_back();
    for (const Message* child : message.children) left.push_back(child);
    for (const Part* part : message.parts) add(*part);
  }
  return calls;
}

}  // namespace runglass
