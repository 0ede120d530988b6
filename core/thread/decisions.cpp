#include "thread/decisions.hpp"

#include <optional>

#include "base/json_numbers.hpp"
#include "base/json_parse.hpp"
#include "thread/allowances.hpp"
#include "thread/approvals.hpp"
#include "thread/calls.hpp"
#include "thread/progress.hpp"
#include "thread/turn.hpp"

namespace runglass {
namespace {

using Decision = Approval::Decision;

const char* check_waiting(const Part* part, std::optional<ToolStatus> wanted) {
  if (part == nullptr) return "no call has that id";
  const bool waits = is_undecided(*part->call) && part->call->status == wanted.value_or(part->call->status);
  return waits ? nullptr : "that call does not wait for it";
}

// Whether the call is whole, has no result, and is not known to be at work elsewhere.
bool lacks_result(const ToolCall& call) {
  if (!has_whole_input(call) || call.on_page() || call.card_only() || call.approval.withheld) return false;
  if (call.status == ToolStatus::running) return !call.on_server();
  return call.status == ToolStatus::cancelling ||
         (call.status == ToolStatus::cancelled && call.approval.asker == Approval::Asker::nobody);
}

void decide(State& state, Part& part, Decision decision) {
  Run& run = state.run;
  part.call->approval.decision = decision;
  state.tree.touch_fields(part);
  run.owes_reply = true;
  run.automatic_steps = 0;
  if (!run.responding()) run.more_expected_until = never;
  if (state.config.live_approvals && part.call->approval.asker == Approval::Asker::server) {
    continue_turn(state, RequestKind::continuation);
  }
  show_progress(state);
}

void grant(State& state, Part& part) {
  part.call->ready = part.call->approval.asker == Approval::Asker::page;
  decide(state, part, Decision::approved);
}

void turn_down(State& state, Part& part, std::string_view reason) {
  const bool is_question = part.call->status == ToolStatus::awaiting_input;
  part.call->approval.reason = reason;
  decline(state, part);
  decide(state, part, is_question ? Decision::withdrawn : Decision::rejected);
}

// Long numbers that differ only in their last digits compare as equal, so exact ones are compared as text.
bool is_edit(const Json& input, const Json& asked, bool exact) {
  return input.present() && (input != asked || (exact && has_long_number(input) && input.dump() != asked.dump()));
}

}  // namespace

const char* approve(State& state, const action::Approve& action) {
  Part* const part = state.tree.find_shown_call(action.call_id);
  if (const char* refusal = check_waiting(part, ToolStatus::awaiting_approval)) return refusal;
  const Json input = action.input_text ? parse_json(*action.input_text, state.config.limits.json_depth) : action.input;
  if (action.input_text && !input.present()) return "`inputText` is not valid JSON";
  ToolCall& call = *part->call;
  if (action.for_conversation && !can_allow(state, call)) return "that tool cannot be allowed for the conversation";
  if (is_edit(input, call.input.value(), action.input_text.has_value())) {
    if (!call.approval.editable) {
      // The original must not run, so it is declined, and the model is asked for the change.
      call.approval.requested_input = input;
      turn_down(state, *part, {});
      return nullptr;
    }
    call.input.restart(false);
    complete_input(state, *part, input);
    call.approval.edited = true;
  }
  if (action.for_conversation) allow(state, call);
  grant(state, *part);
  return nullptr;
}

void approve_allowed_calls(State& state) {
  while (Part* const part = next_allowed_call(state)) {
    // Only the user's own decision begins the count anew. A run that stays live has no continuations to count.
    const std::uint32_t steps = state.run.automatic_steps + (state.config.live_approvals ? 1 : 0);
    state.source = "allowance";
    grant(state, *part);
    state.run.automatic_steps = steps;
  }
}

const char* reject(State& state, const action::Reject& action) {
  Part* const part = state.tree.find_shown_call(action.call_id);
  if (const char* refusal = check_waiting(part, std::nullopt)) return refusal;
  turn_down(state, *part, action.reason);
  return nullptr;
}

const char* respond(State& state, const action::Respond& action) {
  Part* const part = state.tree.find_shown_call(action.call_id);
  const char* const refusal = check_waiting(part, ToolStatus::awaiting_input);
  const bool takes_unasked = action.unasked && part != nullptr && lacks_result(*part->call);
  if (refusal != nullptr && !takes_unasked) return refusal;
  const bool was_cut_off = refusal != nullptr && part->call->status != ToolStatus::running;
  settle_call(state, *part, action.error ? ToolStatus::failed : ToolStatus::completed, action.output,
              action.error.value_or(""));
  // Like a result that a look-up has found, this does not start the turn again.
  if (was_cut_off) return nullptr;
  const Instant more_expected_until = state.run.more_expected_until;
  decide(state, *part, action.error ? Decision::withdrawn : Decision::answered);
  // An app answers at once, and the next request would cut off what follows the response's finish.
  if (action.unasked && !state.run.responding()) state.run.more_expected_until = more_expected_until;
  return nullptr;
}

const char* resolve_outcome(State& state, const action::ResolveOutcome& action) {
  Part* const part = state.tree.find_shown_call(action.call_id);
  if (part == nullptr || part->call->status != ToolStatus::cancelling)
    return "no call with that id has an open outcome";
  if (!action.status || is_open(*action.status) || action.status == ToolStatus::rejected) {
    return "the status must be completed, failed or cancelled";
  }
  settle_call(state, *part, *action.status, {}, {});
  part->call->evidence = Evidence::users_word;
  return nullptr;
}

}  // namespace runglass
