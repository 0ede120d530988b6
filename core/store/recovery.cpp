#include "store/recovery.hpp"

#include "thread/calls.hpp"
#include "thread/ending.hpp"
#include "thread/inquiry.hpp"
#include "thread/page_tools.hpp"
#include "thread/turn.hpp"
#include "thread/unsettled.hpp"

namespace runglass {
namespace {

void recover_calls(State& state) {
  for (Part* part : open_calls(state)) {
    ToolCall& call = *part->call;
    if (call.status == ToolStatus::running && call.effect != 0 && !call.checking) {
      fail_run(state, {"page_closed", "The page was closed while one of its tools was running."});
    }
    call.effect = 0;
    call.checking = false;
  }
  for (Part* part : open_calls(state)) {
    if (part->call->status == ToolStatus::cancelling) open_inquiry(state, *part->call);
  }
}

}  // namespace

void recover(State& state, Connection& connection, const Tape& tape) {
  Run& run = state.run;
  if (run.answer != nullptr) state.tree.sweep(*run.answer);
  // The page may have started them just after it saved.
  for (const Part* part : open_calls(state)) release_calls(state, part->call->held_by);
  if (run.server_live || run.responding) {
    tape.play(state, connection);
    connection.offer_abilities();
    if (state.connection == ConnectionStatus::lost && state.config.can_resume) rejoin_lost_run(state);
    // A question that is answered by a request of its own stays open, as if the server had closed the stream at it.
    const bool at_question =
        state.config.live_approvals && !state.config.can_resume && run.status == RunStatus::awaiting_approval;
    connection.end(0, at_question ? Json() : Json::of_string("reload"));
    connection.look_for_live_run(true);
  }
  if (run.stop == StopStatus::requested) {
    if (!state.config.can_cancel) run.stop = StopStatus::unconfirmed;
    cancel_if_live(state);
  }
  repeat_failed_cancels(state);
  recover_calls(state);
  for (const auto& message : state.tree.messages()) {
    for (Part* part : message->parts) abandon_undo(state, *part);
    if (!message->feedback.is("status", "sending")) continue;
    message->feedback.erase("status");  // The outbox sends it again, and no reply comes here.
    state.tree.touch_fields(*message);
  }
}

void forget_finished_run(State& state) {
  if (state.run.status != RunStatus::done || !state.queue.empty()) return;
  state.run.status = RunStatus::idle;
  state.run.id.clear();
}

void disarm(State& state) {
  for (const Part* part : open_calls(state)) release_calls(state, part->call->held_by);
  if (is_active(state.run.status)) stop_run(state);
  for (UnsettledRun& run : state.unsettled) run.cancel_wanted = false;
  state.confirmation = {};
  for (Part* part : open_calls(state)) {
    cut_call(state, *part);
    part->call->ready = false;
  }
  for (QueuedMessage& queued : state.queue) queued.held = true;
  state.run.due = RequestKind::none;
  state.run.responding = state.run.server_live = false;
}

}  // namespace runglass
