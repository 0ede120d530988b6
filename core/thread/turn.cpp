#include "thread/turn.hpp"

#include <utility>

#include "thread/approvals.hpp"
#include "thread/calls.hpp"
#include "thread/inquiry.hpp"
#include "thread/unsettled.hpp"

namespace runglass {
namespace {

void reset_run(State& state) {
  Run fresh;
  fresh.status = state.run.status;
  // They stay unseen, whichever turn sends the next request.
  fresh.unseen_calls = std::move(state.run.unseen_calls);
  state.run = std::move(fresh);
  state.confirmation.reset();
  ++state.responses;
}

void make_due(State& state, RequestKind kind) {
  state.run.due = kind;
  state.run.due_since = state.now;
  advance(state, RunTrigger::requested);
}

bool was_cut_at_work(const ToolCall& call) {
  return call.status == ToolStatus::cancelling && !call.on_page() && !call.approval.withheld;
}

}  // namespace

void open_turn(State& state, Message& parent, RequestKind kind, const Json& extra_body) {
  cancel_if_live(state);
  ask_about_unsettled(state);
  repeat_refused_lookups(state);
  reset_run(state);
  state.run.opened_by = kind;
  state.run.extra_body = extra_body;
  make_due(state, kind);
  add_answer(state, parent);
}

void continue_turn(State& state, RequestKind kind) {
  Run& run = state.run;
  if (kind == RequestKind::retry) {
    cancel_if_live(state);
    ask_about_unsettled(state);
    repeat_refused_lookups(state);
    state.confirmation.reset();
    run.stop = StopStatus::none;
    run.listen_until = never;
    run.error = {};
    answer(state).finish_reason.clear();
    run.answer->error = {};
    run.answer->stop_confirmed = false;
    run.automatic_steps = run.corrections = 0;
  }
  if (!run.responding()) ++state.responses;
  run.owes_reply = false;
  make_due(state, kind);
  state.tree.show(answer(state));
  set_status(state, *run.answer, MessageStatus::streaming);
}

void accept_unrequested_response(State& state) {
  Run& run = state.run;
  if (is_active(run.status)) {
    assume_answered_elsewhere(state);
    ++state.responses;
  } else {
    reset_run(state);
  }
  advance(state, RunTrigger::requested);
  await_response(run);
  answer(state);
}

void rejoin_after_reload(State& state) {
  reset_run(state);
  advance(state, RunTrigger::reopened);
  await_response(state.run);
  state.run.opening = Opening::joined;
}

void rejoin_lost_run(State& state) {
  Run& run = state.run;
  advance(state, RunTrigger::reopened);
  run.error = {};
  state.confirmation.reset();
  run.exchange = Exchange::responding;
  settle_by_stream(state);
  // A question that the cut closed has still to be answered before the turn is over.
  run.owes_reply = run.owes_reply || (!state.config.live_approvals && has_question_in_response(state));
  Message& message = answer(state);
  state.tree.show(message);
  set_status(state, message, MessageStatus::streaming);
  for (Part* part : message.parts) {
    if (part->response == state.responses) part->cut_off = part->unsettled = false;
    if (part->call && was_cut_at_work(*part->call)) rejoin_call(state, *part);
    state.tree.touch_fields(*part);
  }
}

void leave_run(State& state) {
  if (!state.run.cancel_sent) cancel_if_live(state);
  advance(state, RunTrigger::branch_switched);
  reset_run(state);
}

Message* left_answer(const State& state) {
  const Run& run = state.run;
  Message& leaf = state.tree.leaf();
  // A regeneration that brought nothing shows the answer that it was to replace, and is still the run in hand.
  const bool stands_in = run.answer != nullptr && !is_shown(*run.answer) && run.answer->parent == leaf.parent;
  if (is_active(run.status) || &leaf == run.answer || stands_in || leaf.created_at == 0) return nullptr;
  return leaf.status == MessageStatus::error || leaf.status == MessageStatus::interrupted ? &leaf : nullptr;
}

void return_to(State& state, Message& left) {
  leave_run(state);
  state.run.answer = &left;
}

void await_response(Run& run) {
  run.exchange = Exchange::responding;
  run.opening = Opening::awaited;
  run.cancel_sent = false;
  run.more_expected_until = never;
}

}  // namespace runglass
