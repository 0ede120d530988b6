// Events about approvals.
#include "thread/approvals.hpp"
#include "thread/calls.hpp"
#include "thread/placement.hpp"
#include "thread/reduce.hpp"

namespace runglass {
namespace {

using Asker = Approval::Asker;
using Decision = Approval::Decision;
using Delivery = Approval::Delivery;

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
  if (!found) call.origin = Origin::card_only;
  call.take_from_page();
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
  if (!call.input_complete()) complete_input(state, part, {});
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
    call.approval.withheld = state.config.has_ledger && !call.card_only() && !call.on_page() && !event.wants_input;
    if (call.approval.withheld) return;
    return settle_call(state, part, ToolStatus::cancelled, {}, {});
  }
  if (call.status == ToolStatus::cancelled) {
    // The call was found never to have run while the stream was cut. The turn is not over until the model hears that.
    withdraw_approval(call.approval);
    state.run.owes_reply = state.run.owes_reply || !state.config.live_approvals;
    return;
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
    part->call->leave_to_server();
    advance(state, *part, ToolTrigger::started);
  } else {
    settle_call(state, *part, ToolStatus::rejected, {}, {});
  }
  answer_resolved(state, *part);
}

}  // namespace runglass
