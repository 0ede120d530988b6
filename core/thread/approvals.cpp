#include "thread/approvals.hpp"

#include <algorithm>

#include "thread/calls.hpp"

namespace runglass {
namespace {

using Decision = Approval::Decision;
using Delivery = Approval::Delivery;

void mark_received(State& state, Part& part) {
  ToolCall& call = *part.call;
  call.approval.delivery = Delivery::received;
  release_calls(state, call.held_by);
  // No result will come for a card that stands for the approval alone.
  if (call.card_only() && call.status == ToolStatus::running) settle_call(state, part, ToolStatus::completed, {}, {});
}

void drop_received(State& state) {
  std::erase_if(state.questions, [](const Part* part) { return part->call->approval.delivery == Delivery::received; });
}

}  // namespace

void decline(State& state, Part& part) {
  part.call->approval.declined = needs_ledger(state, *part.call);
  if (!part.call->approval.declined) settle_call(state, part, ToolStatus::rejected, {}, {});
}

bool awaits(const State& state, ToolStatus status) {
  return state.count(status) > 0 && std::ranges::any_of(state.open_calls, [status](const Part* part) {
           return part->call->status == status && is_undecided(*part->call);
         });
}

void decline_all(State& state) {
  for (Part* part : open_calls(state)) {
    if (!is_undecided(*part->call)) continue;
    withdraw_approval(part->call->approval);
    decline(state, *part);
  }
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
    call.leave_to_server();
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

void answer_resolved(State& state, Part& part) {
  mark_received(state, part);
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
    part->call->runner = Runner::server;
    part->call->approval.declined = false;
    advance(state, *part, ToolTrigger::started);
    mark_received(state, *part);
  }
  drop_received(state);
}

}  // namespace runglass
