#include "thread/inquiry.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "thread/calls.hpp"
#include "thread/operations.hpp"

namespace runglass {
namespace {

constexpr Duration first_poll = 200;
// The backend is answering, and this is how late a slow tool's outcome may show.
constexpr Duration poll_max = 3000;
constexpr Duration first_retry = 1000;
constexpr std::uint32_t failures_max = 3;

void give_up(State& state, Part& part) {
  ToolCall& call = *part.call;
  call.inquiry.due = never;
  call.inquiry.asking = call.inquiry.awaited = false;
  const bool only_reads = call.risk == Risk::read && !call.approval.declined;
  if (only_reads) settle_call(state, part, ToolStatus::cancelled, {}, {});
  call.evidence = only_reads ? Evidence::not_needed : Evidence::lacking;
  state.tree.touch_fields(part);
}

void note_no_answer(State& state, Part& part) {
  give_up(state, part);
  Inquiry& inquiry = part.call->inquiry;
  if (!part.call->outcome_unknown() || part.call->on_page() || ++inquiry.failures >= failures_max) return;
  inquiry.due = state.now + back_off(first_retry, inquiry.failures - 1);
}

void ask(State& state, Part& part) {
  ToolCall& call = *part.call;
  abort_effect(state, call.effect);
  // History does not say which run asked, and may have been loaded under another thread's id.
  const std::string approval_id = call.run_id.empty() ? call.approval.id : "";
  await_effect(
      state, part,
      effect::Lookup{state.config.thread_id, call.run_id, part.message->wire_id(), part.step, part.id, approval_id});
  call.inquiry.asking = true;
  call.inquiry.due = state.now + answer_timeout;
}

// The server has had an answer to its question from elsewhere, or no longer knows of it.
void close_question(State& state, Part& part) {
  Approval& approval = part.call->approval;
  if (std::erase(state.questions, &part) == 0) return;
  approval.delivery = Approval::Delivery::received;
  approval.declined = false;
  if (approval.decision != Approval::Decision::approved) approval.decision = Approval::Decision::withdrawn;
  state.tree.touch_fields(part);
}

// False if the operation does not say that the call has stopped.
bool take_outcome(State& state, Part& part, const Json& operation) {
  const ToolStatus status = named(tool_status_names, operation.string("status"), ToolStatus::running);
  if (!part.call->input_complete() && operation["input"].present()) complete_input(state, part, operation["input"]);
  if (status == ToolStatus::completed || status == ToolStatus::failed || operation.is("status", "running")) {
    close_question(state, part);
  }
  if (is_open(status) || status == ToolStatus::rejected) return false;
  const ToolStatus believed = part.call->status;
  if (is_open(believed) || (believed == ToolStatus::cancelled && status != believed)) {
    settle_call(state, part, status, operation["output"], operation["error"].text());
  }
  return true;
}

bool is_shown_open(const State& state, const Part& part) {
  return part.call->status == ToolStatus::cancelling && leads_to(*part.message, &state.tree.leaf());
}

}  // namespace

void pursue_inquiries(State& state) {
  if (state.count(ToolStatus::cancelling) == 0) return;
  for (Part* part : open_calls(state)) {
    const Inquiry& inquiry = part->call->inquiry;
    if (inquiry.due > state.now) continue;
    if (inquiry.asking) {
      note_no_answer(state, *part);
    } else if (state.config.can_look_up && !part->call->on_page()) {
      ask(state, *part);
    } else {
      give_up(state, *part);
    }
  }
}

void hasten_inquiries(State& state, bool again) {
  for (Part* part : open_calls(state)) {
    ToolCall& call = *part->call;
    if (call.status != ToolStatus::cancelling || call.on_page() || call.inquiry.asking) continue;
    if (again || (call.inquiry.due != never && call.inquiry.attempts == 0)) call.inquiry.due = state.now;
  }
}

bool shows_open_outcome(const State& state) {
  return state.count(ToolStatus::cancelling) > 0 &&
         std::ranges::any_of(state.open_calls, [&state](const Part* part) { return is_shown_open(state, *part); });
}

bool awaits_lookup(const State& state) {
  return state.count(ToolStatus::cancelling) > 0 &&
         std::ranges::any_of(state.open_calls, [](const Part* part) { return part->call->inquiry.awaited; });
}

bool only_lacks_credentials(const State& state) {
  return std::ranges::all_of(state.open_calls, [&state](const Part* part) {
    return !is_shown_open(state, *part) || part->call->inquiry.unauthorized;
  });
}

void repeat_refused_lookups(State& state) {
  for (Part* part : open_calls(state)) {
    if (part->call->inquiry.unauthorized) part->call->inquiry = {.due = state.now, .awaited = true};
  }
}

void on_lookup_reply(State& state, Part& part, const report::Reply& reply) {
  ToolCall& call = *part.call;
  const Json& operation = reply.value;
  call.inquiry.asking = call.inquiry.awaited = false;
  call.inquiry.unauthorized = reply.status == 401;
  if (is_of_another_call(operation, part) || !operation["status"].is_string()) return note_no_answer(state, part);
  if (take_outcome(state, part, operation)) return;
  if (!operation.is("status", "running")) return give_up(state, part);
  call.evidence = Evidence::reported;
  call.inquiry.failures = 0;
  call.inquiry.due = state.now + std::min(back_off(first_poll, call.inquiry.attempts++), poll_max);
  state.tree.touch_fields(part);
}

Json take_operations(State& state, const UnsettledRun& cancel, const Json& operations) {
  Json news;
  for (const Json& operation : operations) {
    if (operation.string("toolCallId").empty()) continue;
    const std::size_t known = cancel.answer->parts.size();
    Part* const part = card_for(state, cancel, operations, operation);
    // The backend knows nothing of what a page tool did.
    if (part == nullptr || (part->call->on_page() && part->call->status == ToolStatus::cancelling)) continue;
    take_outcome(state, *part, operation);
    const ToolCall& call = *part->call;
    if (cancel.answer->parts.size() > known && call.risk != Risk::read && call.status != ToolStatus::cancelled) {
      news.push(named_call(call));
    }
  }
  return news;
}

void take_corrections(State& state, const Json& operations) {
  for (const Json& operation : operations) {
    Part* part = state.tree.find_approval(operation.string("approvalId"));
    if (part == nullptr) part = state.tree.find_part(PartKind::tool, operation.string("toolCallId"));
    if (part == nullptr) continue;
    const bool never_ran = operation.is("status", "cancelled");
    if (part->call->status == ToolStatus::running) {
      cut_call(state, *part);
    } else if (!never_ran) {
      doubt_call(state, *part);
    }
    take_outcome(state, *part, operation);
    part->call->approval.declined = part->call->inquiry.awaited = false;
    close_question(state, *part);
  }
}

}  // namespace runglass
