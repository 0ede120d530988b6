#include "thread/approvals.hpp"

#include <algorithm>

#include "base/json_numbers.hpp"
#include "thread/calls.hpp"
#include "thread/progress.hpp"
#include "thread/reduce.hpp"
#include "thread/turn.hpp"

namespace runglass {
namespace {

using Asker = Approval::Asker;
using Decision = Approval::Decision;
using Delivery = Approval::Delivery;

void decide(State& state, Part& part, Decision decision) {
  Run& run = state.run;
  part.call->approval.decision = decision;
  state.tree.touch_fields(part);
  run.owes_reply = true;
  run.automatic_steps = 0;
  if (!run.responding) run.linger_until = never;
  if (state.config.live_approvals && part.call->approval.asker == Asker::server) {
    continue_turn(state, RequestKind::continuation);
  }
  show_progress(state);
}

void mark_received(State& state, Part& part) {
  ToolCall& call = *part.call;
  call.approval.delivery = Delivery::received;
  release_calls(state, call.held_by);
  // No result will come for a card that stands for the approval alone.
  if (call.card_only && call.status == ToolStatus::running) settle_call(state, part, ToolStatus::completed, {}, {});
}

void decline(State& state, Part& part) {
  part.call->approval.declined = needs_ledger(state, *part.call);
  if (!part.call->approval.declined) settle_call(state, part, ToolStatus::rejected, {}, {});
}

void drop_received(State& state) {
  std::erase_if(state.questions, [](const Part* part) { return part->call->approval.delivery == Delivery::received; });
}

// After Stop, a look-up can tell that another device has approved a call before its question gets here.
bool is_overtaken(const State& state, const ApprovalRequested& event) {
  const Part* const named = state.tree.find_part(PartKind::tool, event.call_id);
  return !is_active(state.run.status) && named != nullptr && named->response == state.responses &&
         (named->call->status == ToolStatus::completed || named->call->status == ToolStatus::failed);
}

Part& card_for(State& state, const ApprovalRequested& event) {
  Part* const named = state.tree.find_part(PartKind::tool, event.call_id);
  const bool found = !event.call_id.empty() && named != nullptr && named->message == state.run.answer;
  // A page tool that Stop cancelled still has the server's question on it.
  if (found && (is_open(named->call->status) || named->call->status == ToolStatus::cancelled)) return *named;

  // A server may propose a declined call again under its old id.
  Part& part = add_part(state, PartKind::tool, event.call_id.empty() ? event.id : event.call_id, {});
  const std::string_view fallback = event.wants_input ? "question" : "approval";
  ToolCall& call = open_call(state, part, found ? named->call->name : event.name.empty() ? fallback : event.name);
  call.card_only = !found;
  call.on_page = false;
  complete_input(state, part, found && !event.input.present() ? named->call->input.value() : event.input);
  return part;
}

}  // namespace

void apply(State& state, const ApprovalRequested& event) {
  if (is_overtaken(state, event)) return;
  Part* const earlier = state.tree.find_approval(event.id);
  const bool asked_again = earlier != nullptr && earlier->message == state.run.answer &&
                           is_open(earlier->call->status) && (event.call_id.empty() || event.call_id == earlier->id);
  Part& part = asked_again ? *earlier : card_for(state, event);
  ToolCall& call = *part.call;
  if (asked_again && waits_for_user(call.status)) return;
  if (!call.input_complete) complete_input(state, part, {});
  call.approval = {.asker = Asker::server, .editable = event.editable, .expires_at = event.expires_at};
  call.approval.id = event.id;
  call.approval.details = event.details;
  call.approval.opaque = event.opaque;
  state.tree.index_approval(part);
  if (event.automatic) {
    call.approval.delivery = Delivery::received;
    return;
  }
  std::erase(state.questions, &part);
  state.questions.push_back(&part);
  if (!is_active(state.run.status)) {
    // It is too late to approve it here. That is evidence that it never ran, unless another device could.
    withdraw_approval(call.approval);
    call.approval.withheld = state.config.has_ledger && !call.card_only && !call.on_page && !event.wants_input;
    if (call.approval.withheld) return;
    return settle_call(state, part, ToolStatus::cancelled, {}, {});
  }
  call.ready = false;
  advance(state, part, event.wants_input ? ToolTrigger::input_asked : ToolTrigger::approval_asked);
}

void apply(State& state, const ApprovalResolved& event) {
  Part* const part = state.tree.find_approval(event.id);
  // A server that echoes a withdrawal does not say that an earlier approval had no effect.
  if (part == nullptr || (part->call->approval.decision == Decision::withdrawn && !event.approved)) return;
  Approval& approval = part->call->approval;
  approval.decision = event.approved ? Decision::approved : Decision::rejected;
  if (approval.reason.empty()) approval.reason = event.reason;
  part->opaque.merge(event.opaque, false);
  if (event.approved) {
    approval.declined = false;
    part->call->on_server = !part->call->on_page;
    advance(state, *part, ToolTrigger::started);
  } else {
    settle_call(state, *part, ToolStatus::rejected, {}, {});
  }
  mark_received(state, *part);
  drop_received(state);
}

bool awaits(const State& state, ToolStatus status) {
  return state.count(status) > 0 && std::ranges::any_of(state.open_calls, [status](const Part* part) {
           return part->call->status == status && is_undecided(*part->call);
         });
}

void approve(State& state, Part& part, const Json& input, bool exact) {
  ToolCall& call = *part.call;
  const Json& asked = call.input.value();
  // Long numbers that differ only in their last digits compare as equal.
  if (input.present() && (input != asked || (exact && has_long_number(input) && input.dump() != asked.dump()))) {
    if (!call.approval.editable) {
      // The original must not run, so it is declined, and the model is asked for the change.
      call.approval.requested_input = input;
      return reject(state, part, {});
    }
    call.input.restart(false);
    complete_input(state, part, input);
    call.approval.edited = true;
  }
  call.ready = call.approval.asker == Asker::page;
  decide(state, part, Decision::approved);
}

void reject(State& state, Part& part, std::string_view reason) {
  const bool question = part.call->status == ToolStatus::awaiting_input;
  part.call->approval.reason = reason;
  decline(state, part);
  decide(state, part, question ? Decision::withdrawn : Decision::rejected);
}

void respond(State& state, Part& part, const Json& answer) {
  const bool failed = answer["error"].is_string();
  settle_call(state, part, failed ? ToolStatus::failed : ToolStatus::completed, answer["output"],
              answer.string("error"));
  decide(state, part, failed ? Decision::withdrawn : Decision::answered);
}

void decline_all(State& state) {
  for (Part* part : open_calls(state)) {
    if (!is_undecided(*part->call)) continue;
    withdraw_approval(part->call->approval);
    decline(state, *part);
  }
}

void withdraw_approval(Approval& approval) {
  if (approval.asker != Asker::nobody && approval.decision != Decision::rejected)
    approval.decision = Decision::withdrawn;
}

void expire_approvals(State& state) {
  for (Part* part : state.questions) {
    Approval& approval = part->call->approval;
    if (approval.expired || approval.expires_at > wall_clock(state) || approval.delivery != Delivery::unsent) continue;
    approval.expired = true;
    if (waits_for_user(part->call->status)) cut_call(state, *part);
  }
}

void answers_posted(State& state, EffectId request) {
  for (Part* part : state.questions) {
    ToolCall& call = *part->call;
    if (call.approval.decision == Decision::none || call.approval.delivery != Delivery::unsent) continue;
    call.approval.delivery = Delivery::posted;
    if (call.approval.decision != Decision::approved) continue;
    call.on_server = !call.on_page;
    start_call(state, *part, request);
  }
  for (Part* part : open_calls(state)) {
    if (part->call->status == ToolStatus::running || part->call->held_by != 0) part->call->run_id = state.run.id;
  }
}

bool has_question_in_response(const State& state) {
  return std::ranges::any_of(state.questions, [&](const Part* part) { return part->response == state.responses; });
}

bool is_request_held(const State& state) {
  return std::ranges::any_of(state.questions, [](const Part* part) { return part->call->held_by != 0; });
}

void drop_unchecked_denials(State& state) {
  // A decision that goes beside the request is not part of what the server accepts.
  const bool goes_beside = state.config.live_approvals;
  for (Part* part : open_calls(state)) {
    if (goes_beside || !leads_to(*part->message, state.run.answer)) part->call->approval.declined = false;
  }
}

void answers_received(State& state) {
  for (Part* part : state.questions) {
    if (part->call->approval.delivery != Delivery::posted) continue;
    mark_received(state, *part);
    // A server with a ledger takes a denial only if the call has not run.
    if (part->call->approval.declined) settle_call(state, *part, ToolStatus::rejected, {}, {});
  }
  drop_received(state);
}

void answers_refused(State& state) {
  for (Part* part : state.questions) {
    if (part->call->approval.delivery == Delivery::posted) part->call->approval.delivery = Delivery::unsent;
  }
}

void approvals_turned_away(State& state) {
  for (Part* part : state.questions) {
    const Approval& approval = part->call->approval;
    if (approval.delivery != Delivery::posted || approval.decision != Decision::approved) continue;
    if (part->call->status == ToolStatus::running) advance(state, *part, ToolTrigger::approval_asked);
  }
}

void answers_undelivered(State& state) {
  const bool refused = state.run.error["recoverable"].is_false();
  for (Part* part : state.questions) {
    Approval& approval = part->call->approval;
    if (approval.delivery != Delivery::posted) continue;
    // A server that refuses a withdrawal no longer has the question.
    approval.delivery = refused && approval.decision == Decision::withdrawn ? Delivery::received : Delivery::unsent;
    if (approval.decision == Decision::approved) withdraw_approval(approval);
  }
  drop_received(state);
}

void assume_answered_elsewhere(State& state) {
  if (state.config.live_approvals) return;
  for (Part* part : state.questions) {
    part->call->on_server = true;
    part->call->approval.declined = false;
    advance(state, *part, ToolTrigger::started);
    mark_received(state, *part);
  }
  drop_received(state);
}

}  // namespace runglass
