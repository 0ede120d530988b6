#include "thread/actions.hpp"

#include <algorithm>
#include <utility>

#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "thread/approvals.hpp"
#include "thread/calls.hpp"
#include "thread/confirmation.hpp"
#include "thread/ending.hpp"
#include "thread/feedback.hpp"
#include "thread/inquiry.hpp"
#include "thread/page_tools.hpp"
#include "thread/sending.hpp"
#include "thread/turn.hpp"

namespace runglass {
namespace {

// Each of these gives the reason why nothing was done, or null.

const char* decide(State& state, ActionType type, const Json& action) {
  Part* const part = state.tree.find_shown_call(action.string("toolCallId"));
  if (part == nullptr) return "no call has that id";
  const ToolStatus wanted = type == ActionType::respond ? ToolStatus::awaiting_input : ToolStatus::awaiting_approval;
  if (!is_undecided(*part->call) || (type != ActionType::reject && part->call->status != wanted)) {
    return "that call does not wait for it";
  }
  if (type == ActionType::approve) {
    const bool exact = action["inputText"].present();
    const Json input = exact ? parse_json(action.string("inputText"), state.config.limits.json_depth) : action["input"];
    if (exact && !input.present()) return "`inputText` is not valid JSON";
    approve(state, *part, input, exact);
  }
  if (type == ActionType::reject) reject(state, *part, action.string("reason"));
  if (type == ActionType::respond) respond(state, *part, action);
  return nullptr;
}

const char* resolve_outcome(State& state, const Json& action) {
  Part* const part = state.tree.find_shown_call(action.string("toolCallId"));
  if (part == nullptr || part->call->status != ToolStatus::cancelling)
    return "no call with that id has an open outcome";
  const ToolStatus status = named(tool_status_names, action.string("status"), ToolStatus::running);
  if (is_open(status) || status == ToolStatus::rejected) return "the status must be completed, failed or cancelled";
  settle_call(state, *part, status, {}, {});
  part->call->resolved_by_user = true;
  return nullptr;
}

const char* switch_branch(State& state, const Json& action) {
  Message* const message = state.tree.find_message(action.string("messageId"));
  if (message == nullptr) return "no message has that id";
  const Message* const before = &state.tree.leaf();
  state.tree.show(*message);
  if (before != &state.tree.leaf()) leave_run(state);
  return nullptr;
}

const char* ask_again(State& state, const Json& action, const Json& confirmed) {
  if (!action.is("type", "retry")) return redo(state, action, confirmed);
  if (may_retry(state, confirmed)) continue_turn(state, RequestKind::retry);
  return nullptr;
}

const char* attempt(State& state, ActionType type, const Json& action) {
  if (!is_allowed(state, type)) return "it is not allowed now";
  switch (type) {
    case ActionType::send: return send(state, action);
    case ActionType::stop: stop_run(state); break;
    case ActionType::retry:
    case ActionType::regenerate:
    case ActionType::edit: return ask_again(state, action, {});
    case ActionType::confirm: {
      const Json confirmed = std::exchange(state.confirmation, {});
      return ask_again(state, confirmed["request"], confirmed);
    }
    case ActionType::dismiss: state.confirmation = {}; break;
    case ActionType::switch_branch: return switch_branch(state, action);
    case ActionType::approve:
    case ActionType::reject:
    case ActionType::respond: return decide(state, type, action);
    case ActionType::resolve_outcome: return resolve_outcome(state, action);
    case ActionType::send_queued:
    case ActionType::remove_queued: return take_queued(state, action.string("id"), type == ActionType::send_queued);
    case ActionType::give_feedback: return give_feedback(state, action);
    case ActionType::undo: return start_undo(state, action.string("toolCallId"));
    case ActionType::unknown: return "there is no such action";
  }
  return nullptr;
}

}  // namespace

bool is_allowed(const State& state, ActionType type) {
  const Run& run = state.run;
  const bool outcomes_known = state.count(ToolStatus::cancelling) == 0;
  const bool has_messages = state.tree.root().shown_child != nullptr;
  switch (type) {
    case ActionType::stop: return is_active(run.status);
    case ActionType::retry:
      return (outcomes_known || only_lacks_credentials(state)) &&
             (run.status == RunStatus::interrupted || run.error["recoverable"].is_true());
    case ActionType::regenerate: return has_messages && !is_working(run) && outcomes_known;
    case ActionType::edit: return has_messages && !is_working(run);
    case ActionType::switch_branch: return has_messages && !is_active(run.status);
    case ActionType::approve: return awaits(state, ToolStatus::awaiting_approval);
    case ActionType::respond: return awaits(state, ToolStatus::awaiting_input);
    case ActionType::reject: return is_allowed(state, ActionType::approve) || is_allowed(state, ActionType::respond);
    case ActionType::resolve_outcome: return !outcomes_known;
    case ActionType::confirm:
      return state.confirmation.present() && !state.confirmation["request"].is("type", "confirm") &&
             is_allowed(state,
                        named(action_type_names, state.confirmation["request"].string("type"), ActionType::edit));
    default: return true;
  }
}

void perform(State& state, ActionType type, const Json& action) {
  state.source = "user";
  expire_approvals(state);
  if (const char* refusal = attempt(state, type, action)) {
    diagnose(state, "action_not_allowed",
             concat({"Nothing was done on '", action.string("type"), "': ", refusal, "."}));
  }
}

void on_reply(State& state, EffectId id, const Json& reply) {
  state.source = "cancel reply";
  if (id == 0 || on_cancel_reply(state, id, reply)) return;
  release_calls(state, id);
  const auto called =
      std::ranges::find_if(state.awaited_calls, [id](const Part* part) { return part->call->effect == id; });
  if (called == state.awaited_calls.end()) return on_feedback_reply(state, id, reply);
  Part& part = **called;
  state.awaited_calls.erase(called);
  part.call->effect = 0;
  state.source = part.call->on_page || part.call->checking ? "page tool" : "look-up";
  if (part.message == nullptr) return;
  if (part.call->checking) return on_input_checked(state, part, reply);
  if (part.call->undo == Undo::running) return on_undo_reply(state, part, reply);
  if (part.call->on_page) return on_page_tool_reply(state, part, reply);
  if (part.call->status == ToolStatus::cancelling) on_lookup_reply(state, part, reply);
}

}  // namespace runglass
