#include "thread/actions.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "thread/allowances.hpp"
#include "thread/approvals.hpp"
#include "thread/calls.hpp"
#include "thread/confirmation.hpp"
#include "thread/decisions.hpp"
#include "thread/ending.hpp"
#include "thread/feedback.hpp"
#include "thread/inquiry.hpp"
#include "thread/page_tools.hpp"
#include "thread/progress.hpp"
#include "thread/sending.hpp"
#include "thread/turn.hpp"
#include "thread/unsettled.hpp"

namespace runglass {
namespace {

// One for each action, so that a new action does not build until it is handled. Each gives the reason why nothing
// was done, or null. `confirmed` is the question that the user has just answered with yes.

const char* attempt(State& state, const action::Retry& /*retry*/, const Confirmation* confirmed = nullptr) {
  if (!may_retry(state, confirmed)) return nullptr;
  if (Message* const left = left_answer(state)) return_to(state, *left);
  continue_turn(state, RequestKind::retry);
  return nullptr;
}

const char* attempt(State& state, const action::Regenerate& action, const Confirmation* confirmed = nullptr) {
  return regenerate(state, action, confirmed);
}

const char* attempt(State& state, const action::Edit& action, const Confirmation* confirmed = nullptr) {
  return edit(state, action, confirmed);
}

const char* attempt(State& state, const action::Confirm& /*confirm*/) {
  const std::optional<Confirmation> confirmed = std::exchange(state.confirmation, std::nullopt);
  if (!confirmed) return "nothing waits for it";
  return std::visit([&](const auto& request) { return attempt(state, request, &*confirmed); }, confirmed->request);
}

const char* attempt(State& state, const action::Dismiss& /*dismiss*/) {
  state.confirmation.reset();
  return nullptr;
}

const char* attempt(State& state, const action::Stop& /*stop*/) {
  stop_run(state);
  return nullptr;
}

const char* attempt(State& state, const action::SwitchBranch& action) {
  Message* const message = state.tree.find_message(action.message_id);
  if (message == nullptr) return "no message has that id";
  const Message* const before = &state.tree.leaf();
  state.tree.show(*message);
  if (before != &state.tree.leaf()) leave_run(state);
  return nullptr;
}

const char* attempt(State& state, const action::Send& action) { return send(state, action); }
const char* attempt(State& state, const action::Approve& action) { return approve(state, action); }
const char* attempt(State& state, const action::Reject& action) { return reject(state, action); }
const char* attempt(State& state, const action::Respond& action) { return respond(state, action); }
const char* attempt(State& state, const action::ResolveOutcome& action) { return resolve_outcome(state, action); }
const char* attempt(State& state, const action::SendQueued& action) { return take_queued(state, action.id, true); }
const char* attempt(State& state, const action::RemoveQueued& action) { return take_queued(state, action.id, false); }
const char* attempt(State& state, const action::GiveFeedback& action) { return give_feedback(state, action); }
const char* attempt(State& state, const action::Undo& action) { return start_undo(state, action.call_id); }
const char* attempt(State& state, const action::Continue& /*action*/) { return continue_answer(state); }
const char* attempt(State& state, const action::Revoke& action) { return revoke(state, action.name); }
const char* attempt(State& /*state*/, const action::Unusable& action) { return action.reason.c_str(); }

void on_call_reply(State& state, Part& part, const report::Reply& reply) {
  const EffectType asked = part.call->effect_type;
  state.source = asked == EffectType::lookup ? "look-up" : "page tool";
  if (asked == EffectType::check_input) return on_input_checked(state, part, reply);
  if (asked == EffectType::undo_tool) return on_undo_reply(state, part, reply);
  if (asked == EffectType::run_tool) return on_page_tool_reply(state, part, reply);
  if (part.call->status == ToolStatus::cancelling) on_lookup_reply(state, part, reply);
}

}  // namespace

bool is_allowed(const State& state, ActionType type) {
  const Run& run = state.run;
  const bool outcomes_known = !shows_open_outcome(state);
  const bool has_messages = state.tree.root().shown_child != nullptr;
  switch (type) {
    case ActionType::stop: return is_active(run.status);
    case ActionType::retry:
      if (const Message* const left = left_answer(state)) {
        // A server that keeps the thread would go on with its own latest branch.
        return outcomes_known && !state.config.server_keeps_thread &&
               (left->status == MessageStatus::interrupted || left->error["recoverable"].is_true());
      }
      return (outcomes_known || only_lacks_credentials(state)) &&
             (run.status == RunStatus::interrupted || run.error["recoverable"].is_true());
    case ActionType::regenerate: return has_messages && !is_working(run) && outcomes_known;
    case ActionType::continue_answer: return run.status == RunStatus::idle || run.status == RunStatus::done;
    case ActionType::edit: return has_messages && !is_working(run);
    case ActionType::switch_branch: return has_messages && (!is_active(run.status) || state.config.follows_server);
    case ActionType::approve: return awaits(state, ToolStatus::awaiting_approval);
    case ActionType::respond: return awaits(state, ToolStatus::awaiting_input);
    case ActionType::reject: return is_allowed(state, ActionType::approve) || is_allowed(state, ActionType::respond);
    case ActionType::resolve_outcome: return state.count(ToolStatus::cancelling) > 0;
    case ActionType::confirm: return state.confirmation && is_allowed(state, state.confirmation->type());
    case ActionType::send:
    case ActionType::dismiss:
    case ActionType::send_queued:
    case ActionType::remove_queued:
    case ActionType::give_feedback:
    case ActionType::undo:
    case ActionType::revoke:
    case ActionType::unknown: break;
  }
  return true;
}

void perform(State& state, const Action& action) {
  state.source = "user";
  state.memory.renew();
  expire_approvals(state);
  const auto* const answer = std::get_if<action::Respond>(&action);
  const bool allowed = is_allowed(state, type_of(action)) || (answer != nullptr && answer->unasked);
  const char* const refusal = allowed ? std::visit([&state](const auto& each) { return attempt(state, each); }, action)
                                      : "it is not allowed now";
  if (refusal == nullptr) return;
  const auto* const unusable = std::get_if<action::Unusable>(&action);
  const std::string_view name = unusable != nullptr ? std::string_view(unusable->type) : name_of(type_of(action));
  diagnose(state, "action_not_allowed", concat({"Nothing was done on '", name, "': ", refusal, "."}));
}

void on_reply(State& state, const report::Reply& reply) {
  state.source = "cancel reply";
  if (reply.id == 0 || on_cancel_reply(state, reply)) return;
  release_calls(state, reply.id);
  const auto called =
      std::ranges::find_if(state.awaited_calls, [&reply](const Part* part) { return part->call->effect == reply.id; });
  if (called == state.awaited_calls.end()) return on_feedback_reply(state, reply);
  Part& part = **called;
  state.awaited_calls.erase(called);
  part.call->effect = 0;
  if (part.message != nullptr) on_call_reply(state, part, reply);
}

void on_released(State& state, const report::Released& released) {
  release_calls(state, released.id);
  if (state.run.responding() && state.run.status != RunStatus::waiting) show_progress(state);
}

void ask_again(State& state) {
  repeat_failed_cancels(state);
  if (state.config.can_look_up) hasten_inquiries(state, true);
}

}  // namespace runglass
