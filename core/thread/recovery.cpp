#include "thread/recovery.hpp"

#include "thread/calls.hpp"
#include "thread/ending.hpp"
#include "thread/page_tools.hpp"
#include "thread/turn.hpp"
#include "thread/unsettled.hpp"

namespace runglass {
namespace {

// The page may have started them just after it saved.
void release_held_calls(State& state) {
  for (const Part* part : open_calls(state)) release_calls(state, part->call->held_by);
}

void recover_calls(State& state) {
  for (Part* part : open_calls(state)) {
    ToolCall& call = *part->call;
    if (call.status == ToolStatus::running && call.awaits(EffectType::run_tool)) {
      fail_run(state, page_closed);
    }
    call.effect = 0;
  }
  for (Part* part : open_calls(state)) {
    if (part->call->status == ToolStatus::cancelling) open_inquiry(state, *part->call);
  }
}

}  // namespace

void forget_finished_run(State& state) {
  if (state.run.status != RunStatus::done || !state.queue.empty()) return;
  advance(state, RunTrigger::loaded);
  state.run.id.clear();
}

void stop_imported_run(State& state) {
  release_held_calls(state);
  if (is_active(state.run.status)) stop_run(state);
  for (UnsettledRun& run : state.unsettled) run.cancel_wanted = false;
  state.confirmation.reset();
  state.allowed_tools = {};  // A file may come from anyone, and cannot approve for this user.
  for (Part* part : open_calls(state)) {
    cut_call(state, *part);
    part->call->ready = false;
  }
  for (QueuedMessage& queued : state.queue) queued.held = true;
  state.run.due = RequestKind::none;
  state.run.exchange = Exchange::over;
}

void begin_recovery(State& state) {
  state.saves_first = true;
  if (state.run.answer != nullptr) state.tree.sweep(*state.run.answer);
  release_held_calls(state);
}

State scratch_state(const State& state) {
  State scratch;
  scratch.config = state.config;
  scratch.can_cancel = state.can_cancel;
  scratch.can_resume = state.can_resume;
  scratch.responses = state.responses + 1;
  return scratch;
}

void adopt_saved_stream(State& state, const State& scratch) {
  if (state.run.answer != nullptr) {
    for (Part* part : state.run.answer->parts) {
      if (part->response == state.responses) part->response = scratch.responses;
    }
  }
  state.responses = scratch.responses;
  state.gap = scratch.gap;
  if (state.connection == ConnectionStatus::lost && state.can_resume) rejoin_lost_run(state);
}

void finish_recovery(State& state) {
  if (state.run.stop == StopStatus::requested) {
    if (!state.can_cancel) state.run.stop = StopStatus::unconfirmed;
    cancel_if_live(state);
  }
  repeat_failed_cancels(state);
  recover_calls(state);
  for (const auto& message : state.tree.messages()) {
    for (Part* part : message->parts) abandon_undo(state, *part);
    if (!message->feedback.is("status", "sending")) continue;
    message->feedback.erase("status");  // The page sends it again by itself, and no reply comes here.
    state.tree.touch_fields(*message);
  }
}

}  // namespace runglass
