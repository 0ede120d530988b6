#include "thread/allowances.hpp"

#include <algorithm>

#include "thread/approvals.hpp"

namespace runglass {
namespace {

bool is_allowed_tool(const State& state, std::string_view name) { return state.allowed_tools.member(name).is_true(); }

// Whether this other call of the same tool is a reason to show the new one to the user.
bool gives_pause(const Part& other, const Part& asked) {
  const ToolCall& call = *other.call;
  const Message& answer = *asked.message;
  if (call.status == ToolStatus::cancelling) return true;
  // The user has just said no to this tool, or has asked for a change that they expect to review.
  if (other.message == &answer && (call.status == ToolStatus::rejected || call.approval.declined)) return true;
  if (!may_have_run(call) && call.approval.decision != Approval::Decision::approved) return false;
  // A failure may have had its effect, and the model may be trying again in other words.
  if (other.message == &answer && call.status == ToolStatus::failed) return true;
  if (call.input.value() == asked.call->input.value()) return true;
  // This turn redoes one that the model is not told of, so it may do the same again in other words.
  const Message* const fork = answer.parent->parent != nullptr ? answer.parent->parent : answer.parent;
  return !leads_to(*other.message, &answer) && leads_to(*fork, other.message);
}

bool could_repeat(const State& state, const Part& asked) {
  const auto may_hide_work = [&asked](const UnsettledRun& run) {
    return run.standing == UnsettledRun::Standing::owed ||
           (run.standing != UnsettledRun::Standing::harmless && run.answer == asked.message);
  };
  if (std::ranges::any_of(state.unsettled, may_hide_work)) return true;
  for (const auto& message : state.tree.messages()) {
    for (const Part* other : message->parts) {
      if (other != &asked && other->call && other->call->name == asked.call->name && gives_pause(*other, asked))
        return true;
    }
  }
  return false;
}

}  // namespace

bool can_allow(const State& state, const ToolCall& call) {
  return state.config.tools.member(call.name)["allowable"].is_true() && !call.approval.details["scope"].present();
}

void allow(State& state, const ToolCall& call) {
  if (!is_allowed_tool(state, call.name)) state.allowed_tools.put(call.name, Json::of_bool(true));
}

const char* revoke(State& state, std::string_view name) {
  if (!is_allowed_tool(state, name)) return "no tool with that name is allowed";
  state.allowed_tools.erase(name);
  return nullptr;
}

Part* next_allowed_call(State& state) {
  if (state.allowed_tools.size() == 0 || state.count(ToolStatus::awaiting_approval) == 0) return nullptr;
  for (Part* part : state.open_calls) {
    ToolCall& call = *part->call;
    const bool waits = call.status == ToolStatus::awaiting_approval && is_undecided(call);
    if (!waits || call.approval.allowance != Approval::Allowance::none || !is_allowed_tool(state, call.name)) continue;
    const bool applies = can_allow(state, call) && call.approval.expires_at > wall_clock(state) &&
                         has_whole_input(call) && !call.input_damaged() &&
                         state.run.automatic_steps < state.config.limits.automatic_steps && !could_repeat(state, *part);
    call.approval.allowance = applies ? Approval::Allowance::used : Approval::Allowance::passed_over;
    state.tree.touch_fields(*part);
    state.run_revised = state.tree.revision();
    if (applies) return part;
  }
  return nullptr;
}

}  // namespace runglass
