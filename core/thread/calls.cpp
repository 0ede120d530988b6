#include "thread/calls.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "thread/unsettled.hpp"

namespace runglass {
namespace {

// A cancel's reply usually tells of every call, so a look-up waits this long for it.
constexpr Duration cancel_head_start = 500;

ToolTrigger trigger_for(ToolStatus outcome) {
  switch (outcome) {
    case ToolStatus::completed: return ToolTrigger::succeeded;
    case ToolStatus::failed: return ToolTrigger::failed;
    case ToolStatus::rejected: return ToolTrigger::declined;
    case ToolStatus::cancelled:
    case ToolStatus::input_streaming:
    case ToolStatus::awaiting_approval:
    case ToolStatus::awaiting_input:
    case ToolStatus::running:
    case ToolStatus::cancelling: break;
  }
  return ToolTrigger::never_ran;
}

}  // namespace

void name_call(const State& state, ToolCall& call, std::string_view name) {
  const Json& declared = state.config.tools.member(name);
  call.name = name;
  call.risk = named(risk_names, declared.string("risk"), Risk::irreversible);
  call.runner = declared["runs"].is_true() ? Runner::page : Runner::open;
}

ToolCall& open_call(State& state, Part& part, std::string_view name) {
  ToolCall& call = state.tree.add_call(part);
  name_call(state, call, name);
  call.run_id = state.run.id;
  ++state.calls_in[static_cast<std::size_t>(call.status)];
  state.open_calls.push_back(&part);
  state.transitions.push_back({state.events, &part, "", name_of(call.status), "announced", state.source});
  return call;
}

void complete_input(State& state, Part& part, const Json& input) {
  ToolCall& call = *part.call;
  if (input.present()) {
    call.input.assign(input);
    call.arguments = Arguments::complete;
  } else {
    call.input.finish();
    call.end_arguments();
  }
  state.tree.touch_fields(part);
}

void settle_call(State& state, Part& part, ToolStatus status, const Json& output, std::string_view error) {
  ToolCall& call = *part.call;
  if (status == ToolStatus::cancelled && call.approval.declined) status = ToolStatus::rejected;
  if (!advance(state, part, trigger_for(status))) return;
  call.approval.declined = false;
  call.held_by = 0;
  call.output = output;
  call.error = error;
  call.inquiry = {};
  call.ready = call.preliminary = false;
  call.evidence = Evidence::reported;
  if (call.input.is_whole()) call.end_arguments();
}

void withdraw_approval(Approval& approval) {
  if (approval.asker != Approval::Asker::nobody && approval.decision != Approval::Decision::rejected)
    approval.decision = Approval::Decision::withdrawn;
}

void open_inquiry(State& state, ToolCall& call) {
  call.inquiry = {.due = state.now};
  if (call.on_page()) {
    // A page tool is asked by waiting for it to return.
    call.inquiry.asking = true;
    if (call.effect != 0 && call.risk != Risk::read) call.inquiry.due += answer_timeout;
  } else if (const Instant deadline = cancel_deadline(state); deadline != never) {
    call.inquiry.due = state.config.can_look_up ? state.now + cancel_head_start : deadline;
  }
}

void cut_call(State& state, Part& part) {
  ToolCall& call = *part.call;
  if (!is_open(call.status) || call.status == ToolStatus::cancelling) return;
  // History does not say whether a page tool had started when it was saved.
  const bool unstarted_on_page = (call.ready || (call.on_page() && call.effect == 0)) && !state.importing;
  const bool held = call.held_by != 0;
  abort_effect(state, std::exchange(call.held_by, 0));
  if (waits_for_user(call.status) || unstarted_on_page || held) {
    withdraw_approval(call.approval);
    return needs_ledger(state, call) ? doubt_call(state, part)
                                     : settle_call(state, part, ToolStatus::cancelled, {}, {});
  }
  abort_effect(state, call.effect);
  advance(state, part, ToolTrigger::cut_off);
  open_inquiry(state, call);
}

bool needs_ledger(const State& state, const ToolCall& call) {
  return state.config.has_ledger && call.status == ToolStatus::awaiting_approval &&
         call.approval.asker == Approval::Asker::server && !call.on_page() && !call.card_only();
}

void doubt_call(State& state, Part& part) {
  if (!advance(state, part, ToolTrigger::doubted)) return;
  if (std::ranges::count(state.open_calls, &part) == 0) state.open_calls.push_back(&part);
  part.call->evidence = Evidence::reported;
  part.call->approval.withheld = true;
  part.call->inquiry = {.due = state.now, .awaited = true};
}

void start_call(State& state, Part& part, EffectId effect) {
  if (!state.saves_first) return void(advance(state, part, ToolTrigger::started));
  part.call->held_by = effect;
  state.tree.touch_fields(part);
}

void release_calls(State& state, EffectId effect) {
  for (Part* part : open_calls(state)) {
    if (part->call->held_by == 0 || part->call->held_by != effect) continue;
    part->call->held_by = 0;
    advance(state, *part, ToolTrigger::started);
  }
}

void rejoin_call(State& state, Part& part) {
  advance(state, part, ToolTrigger::rejoined);
  part.call->inquiry = {};
  part.call->evidence = Evidence::reported;
}

void await_effect(State& state, Part& part, Effect::Task task) {
  if (part.call->effect == 0) state.awaited_calls.push_back(&part);
  part.call->effect_type = type_of(task);
  part.call->effect = emit(state, std::move(task));
}

void forget_call(State& state, Part& part) {
  advance(state, part, ToolTrigger::never_ran);
  std::erase(state.questions, &part);
}

std::vector<Part*> open_calls(State& state) {
  std::erase_if(state.open_calls, [](const Part* part) { return !is_open(part->call->status); });
  return state.open_calls;
}

}  // namespace runglass
