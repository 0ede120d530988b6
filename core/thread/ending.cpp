#include "thread/ending.hpp"

#include <algorithm>
#include <utility>

#include "base/utf8.hpp"
#include "thread/answer.hpp"
#include "thread/approvals.hpp"
#include "thread/calls.hpp"
#include "thread/inquiry.hpp"
#include "thread/unsettled.hpp"

namespace runglass {
namespace {

constexpr std::size_t error_size_max = 2000;

void end_run(State& state, MessageStatus status, bool ends_stand = false) {
  Run& run = state.run;
  run.due = RequestKind::none;
  if (run.responding()) run.exchange = Exchange::unattended;
  run.owes_reply = false;
  run.details.erase("loading");
  run.details.erase("activity");
  close_answer(state, status, ends_stand);
  if (status == MessageStatus::done) return;
  run.more_expected_until = never;
  answers_undelivered(state);
  for (QueuedMessage& queued : state.queue) queued.held = true;
  state.queue_revised = state.tree.revision();
  // A regeneration that brought nothing gives way to the answer that it was to replace.
  if (run.answer == nullptr || is_shown(*run.answer)) return;
  for (Message* sibling : run.answer->parent->children) {
    if (is_shown(*sibling)) state.tree.show(*sibling);
  }
}

// A run that stays live at its question goes on once that is answered or withdrawn, with nobody reading it.
bool waits_on_server(const State& state) { return state.config.live_approvals && state.run.server_live(); }

void stop_listening(State& state) {
  state.run.listen_until = never;
  state.hang_up = true;
}

// A server that keeps the thread lists no calls when it stops, so the page may have missed one.
void note_stop_on_answer(State& state) {
  if (state.run.answer == nullptr) return;
  state.run.answer->stop_confirmed = state.run.stop == StopStatus::confirmed && !state.config.server_keeps_thread;
}

void confirm_stop(State& state) {
  state.run.note_server_done();
  if (state.run.stop != StopStatus::none) state.run.stop = StopStatus::confirmed;
  note_stop_on_answer(state);
}

Part* last_shown_part(const Message& message) {
  for (std::size_t index = message.parts.size(); index-- > 0;) {
    if (is_shown(*message.parts[index])) return message.parts[index];
  }
  return nullptr;
}

// Text that an answer ends on was cut off even if its own part had closed. So was reasoning that has no signature, as
// that may come after its end.
bool may_have_had_more(const Part& last) {
  return last.kind == PartKind::text || (last.kind == PartKind::reasoning && last.opaque.size() == 0);
}

bool left_calls_undone(const State& state) {
  return std::ranges::any_of(state.run.answer->parts, [&](const Part* part) {
    if (!part->call) return false;
    const bool of_this_run = part->response == state.responses || part->call->run_id == state.run.id;
    return part->call->status == ToolStatus::cancelling || (part->call->status == ToolStatus::cancelled && of_this_run);
  });
}

}  // namespace

void close_answer(State& state, MessageStatus status, bool ends_stand) {
  Message* const message = state.run.answer;
  if (message == nullptr) return;
  for (Part* part : message->parts) {
    if (part->call) cut_call(state, *part);
    if (part->open && !part->cut_off) {
      part->cut_off = status != MessageStatus::done;
      part->open = part->cut_off;
      state.tree.touch_fields(*part);
    }
    if (part->kind == PartKind::subagent &&
        (part->fields.is("status", "running") || part->fields.is("status", "suspended"))) {
      part->fields.set("status", "interrupted");
      state.tree.touch_fields(*part);
    }
  }
  if (Part* last = last_shown_part(*message);
      last != nullptr && may_have_had_more(*last) && status != MessageStatus::done && !ends_stand) {
    last->cut_off = true;
    state.tree.touch_fields(*last);
  }
  const bool saved_unfinished = state.importing && !message->parts.empty() && message->parts.back()->cut_off;
  message->status = saved_unfinished ? MessageStatus::interrupted : status;
  state.tree.touch_fields(*message);
}

void finish_run(State& state) {
  if (waits_on_server(state)) leave_unsettled(state);
  advance(state, RunTrigger::finished);
  end_run(state, MessageStatus::done);
}

void stop_run(State& state) {
  Run& run = state.run;
  const bool nothing_heard = run.status == RunStatus::waiting;
  const bool never_went = run.due != RequestKind::none;
  if (is_request_held(state) && !state.config.live_approvals) run.exchange = Exchange::over;
  if (run.responding() || waits_on_server(state)) leave_unsettled(state);
  advance(state, RunTrigger::stopped);
  cancel_if_live(state);
  // A request that never went leaves nothing to stop, but for the run before it.
  const bool earlier_may_be_live = never_went && owes_account(state);
  if (earlier_may_be_live) ask_about_unsettled(state);
  if (!run.server_live() && !earlier_may_be_live) {
    run.stop = StopStatus::confirmed;
  } else {
    run.stop = state.can_cancel ? StopStatus::requested : StopStatus::unconfirmed;
  }
  note_stop_on_answer(state);
  // Aborting the fetch would close the channel on which the server says what happened.
  if (run.stop == StopStatus::requested && !nothing_heard) {
    run.listen_until = state.now + cancel_timeout;
  } else {
    stop_listening(state);
  }
  end_run(state, MessageStatus::interrupted);
}

void fail_run(State& state, const Failure& failure) {
  Run& run = state.run;
  // A server that fails closes its texts first, whole or not. One that has finished, or is only out of reach, has not.
  const bool ends_stand =
      state.config.ends_are_final && (run.status == RunStatus::done || failure.code == "connection_lost");
  if (run.responding() && failure.server != Failure::Server::all_seen && !state.importing) leave_unsettled(state);
  if (failure.server != Failure::Server::unknown) run.exchange = Exchange::over;
  if (run.status == RunStatus::error || !advance(state, RunTrigger::failed)) {
    return diagnose(state, failure.code, failure.message);
  }
  run.error.set("code", failure.code).set("message", utf8::prefix(failure.message, error_size_max));
  run.error.set_bool("recoverable", failure.recoverable);
  if (failure.http_status != 0) run.error.set_number("status", failure.http_status);
  if (failure.retry_at > state.now) {
    state.retry_at = failure.retry_at;
    run.error.set_number("retryAt", failure.retry_at - state.clock_set_back);
  }
  if (run.answer != nullptr) run.answer->error = run.error;
  // A run that can be resumed is left alive, as a reload may yet find it.
  if (!run.cancel_sent && (!state.can_resume || !failure.recoverable)) cancel_if_live(state);
  end_run(state, MessageStatus::error, ends_stand);
}

void abandon_run(State& state, const Failure& failure) {
  fail_run(state, failure);
  stop_listening(state);
  ++state.responses;
}

void refuse_many_values(State& state) {
  abandon_run(state,
              {"too_many_values", "An event or a call's arguments have more values than limits.jsonValues.", false});
}

void on_server_cancelled(State& state) {
  if (is_active(state.run.status)) {
    if (state.run.responding() && state.config.names_runs) leave_unsettled(state);
    advance(state, RunTrigger::stopped);
    end_run(state, MessageStatus::interrupted);
  }
  confirm_stop(state);
}

void on_finish_after_stop(State& state, bool whole) {
  Run& run = state.run;
  if (run.listen_until == never || run.stop == StopStatus::confirmed) return;
  if (!whole || run.answer == nullptr || left_calls_undone(state) ||
      (!state.config.live_approvals && has_question_in_response(state)))
    return confirm_stop(state);
  advance(state, RunTrigger::overtaken);
  run.stop = StopStatus::none;
  run.listen_until = never;
  run.exchange = Exchange::over;
  for (Part* part : run.answer->parts) {
    if (!is_prose(part->kind) || part->response != state.responses) continue;
    utf8::join(part->text, std::exchange(part->held, {}));
    part->cut_off = false;
    state.tree.touch_fields(*part);
    state.tree.touch_place(*part);
  }
  state.tree.show(*run.answer);
  end_run(state, MessageStatus::done);
}

bool on_cancel_reply(State& state, const report::Reply& reply) {
  UnsettledRun* const cancelled = find_cancelled(state, reply.id);
  if (cancelled == nullptr) return false;
  const Json& account = reply.value;
  take_account(state, *cancelled, reply);
  const Json news = take_operations(state, *cancelled, account["operations"]);
  hasten_inquiries(state, false);

  Run& run = state.run;
  if (!leads_to(*cancelled->answer, run.answer)) {
    for (const Json& call : news) run.unseen_calls.push(call);
  }
  if (cancelled->answer != run.answer || cancelled->id != run.id) {
    if (!run.server_live() && !owes_account(state) && account["stopped"].is_true()) confirm_stop(state);
    return true;
  }
  if (news.size() > 0) state.tree.show(*run.answer);
  if (account["stopped"].is_true() && !may_have_missed(*cancelled, account)) confirm_stop(state);
  if (run.stop == StopStatus::requested) run.stop = StopStatus::unconfirmed;
  // A refusal leaves the abort as the only way to reach the backend.
  const bool all_known = run.stop == StopStatus::confirmed && state.count(ToolStatus::cancelling) == 0;
  if (run.listen_until != never && (all_known || !account.present())) stop_listening(state);
  return true;
}

void expire_stop(State& state) {
  Run& run = state.run;
  if (run.stop == StopStatus::requested && cancel_deadline(state) == never) run.stop = StopStatus::unconfirmed;
  if (run.listen_until <= state.now) stop_listening(state);
}

}  // namespace runglass
