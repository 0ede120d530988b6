#include "thread/ending.hpp"

#include <algorithm>
#include <utility>

#include "base/utf8.hpp"
#include "thread/approvals.hpp"
#include "thread/calls.hpp"
#include "thread/inquiry.hpp"
#include "thread/turn.hpp"

namespace runglass {
namespace {

constexpr Duration cancel_timeout = 3000;
constexpr std::size_t error_size_max = 2000;

void end_run(State& state, MessageStatus status) {
  Run& run = state.run;
  run.due = RequestKind::none;
  run.responding = run.owes_reply = false;
  run.details.erase("loading");
  run.details.erase("activity");
  close_answer(state, status);
  if (status == MessageStatus::done) return;
  run.linger_until = never;
  answers_undelivered(state);
  for (QueuedMessage& queued : state.queue) queued.held = true;
  state.queue_revised = state.tree.revision();
  // A regeneration that brought nothing gives way to the answer that it was to replace.
  if (run.answer == nullptr || is_shown(*run.answer)) return;
  for (Message* sibling : run.answer->parent->children) {
    if (is_shown(*sibling)) state.tree.show(*sibling);
  }
}

void stop_listening(State& state) {
  state.run.listen_until = never;
  state.hang_up = true;
}

void confirm_stop(State& state) {
  state.run.server_live = false;
  if (state.run.stop != StopStatus::none) state.run.stop = StopStatus::confirmed;
}

Part* last_shown_part(const Message& message) {
  for (std::size_t index = message.parts.size(); index-- > 0;) {
    if (is_shown(*message.parts[index])) return message.parts[index];
  }
  return nullptr;
}

bool left_calls_undone(const State& state) {
  return std::ranges::any_of(state.run.answer->parts, [&](const Part* part) {
    return part->call && (part->call->status == ToolStatus::cancelling ||
                          (part->call->status == ToolStatus::cancelled && part->response == state.responses));
  });
}

}  // namespace

void close_answer(State& state, MessageStatus status) {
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
  // Text that the answer ends on was cut off even if its own part had closed.
  if (Part* last = last_shown_part(*message);
      last != nullptr && last->kind == PartKind::text && status != MessageStatus::done) {
    last->cut_off = true;
    state.tree.touch_fields(*last);
  }
  const bool saved_unfinished = state.importing && !message->parts.empty() && message->parts.back()->cut_off;
  message->status = saved_unfinished ? MessageStatus::interrupted : status;
  state.tree.touch_fields(*message);
}

void finish_run(State& state) {
  advance(state, RunTrigger::finished);
  end_run(state, MessageStatus::done);
}

void stop_run(State& state) {
  Run& run = state.run;
  const bool nothing_heard = run.status == RunStatus::waiting;
  advance(state, RunTrigger::stopped);
  cancel_if_live(state, true);
  if (!run.server_live) {
    run.stop = StopStatus::confirmed;
  } else {
    run.stop = state.config.can_cancel ? StopStatus::requested : StopStatus::unconfirmed;
  }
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
  if (run.status == RunStatus::error || !advance(state, RunTrigger::failed)) {
    return diagnose(state, failure.code, failure.message);
  }
  run.error.set("code", failure.code).set("message", utf8::prefix(failure.message, error_size_max));
  run.error.set_bool("recoverable", failure.recoverable);
  if (failure.http_status != 0) run.error.set_number("status", failure.http_status);
  if (failure.retry_at > state.now) run.error.set_number("retryAt", state.retry_at = failure.retry_at);
  // A run that can be resumed is left alive, as a reload may yet find it.
  if (!state.config.can_resume || !failure.recoverable) cancel_if_live(state, false);
  end_run(state, MessageStatus::error);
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
  confirm_stop(state);
  if (is_active(state.run.status)) {
    advance(state, RunTrigger::stopped);
    end_run(state, MessageStatus::interrupted);
  }
}

void on_finish_after_stop(State& state) {
  Run& run = state.run;
  if (run.listen_until == never || run.stop == StopStatus::confirmed) return;
  if (run.answer == nullptr || left_calls_undone(state)) return confirm_stop(state);
  advance(state, RunTrigger::overtaken);
  run.stop = StopStatus::none;
  run.listen_until = never;
  run.server_live = false;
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

void cancel_if_live(State& state, bool insist) {
  Run& run = state.run;
  if (!run.server_live || !state.config.can_cancel) return;
  const bool awaited =
      !state.cancels.empty() && state.cancels.back().deadline != never && state.cancels.back().run_id == run.id;
  if (run.cancel_sent && (!insist || awaited)) return;
  run.cancel_sent = true;
  Json address;
  address.set("threadId", state.config.thread_id).set("runId", run.id);
  const EffectId effect = emit(state, EffectType::cancel, std::move(address));
  state.cancels.push_back({effect, &answer(state), run.id, state.now + cancel_timeout});
}

bool on_cancel_reply(State& state, EffectId id, const Json& reply) {
  const auto found = std::ranges::find(state.cancels, id, &PendingCancel::effect);
  if (found == state.cancels.end()) return false;
  const PendingCancel cancel = std::move(*found);
  state.cancels.erase(found);
  const bool news = take_operations(state, cancel, reply["operations"]);
  hasten_inquiries(state, false);

  Run& run = state.run;
  const bool repeats_work = run.due == RequestKind::regenerate || run.due == RequestKind::edit;
  if ((news && repeats_work) || (run.due == RequestKind::retry && state.count(ToolStatus::cancelling) > 0)) {
    fail_run(state, {"unseen_call", "The last run made a call that had not shown here. Check it before going on."});
  }
  if (cancel.answer != run.answer || cancel.run_id != run.id) return true;
  if (news) state.tree.show(*run.answer);
  if (reply["stopped"].is_true()) confirm_stop(state);
  if (run.stop == StopStatus::requested) run.stop = StopStatus::unconfirmed;
  // A refusal leaves the abort as the only way to reach the backend.
  const bool all_known = run.stop == StopStatus::confirmed && state.count(ToolStatus::cancelling) == 0;
  if (run.listen_until != never && (all_known || !reply.present())) stop_listening(state);
  return true;
}

void expire_cancels(State& state) {
  for (PendingCancel& cancel : state.cancels) {
    if (cancel.deadline > state.now) continue;
    cancel.deadline = never;
    if (cancel.answer == state.run.answer && state.run.stop == StopStatus::requested) {
      state.run.stop = StopStatus::unconfirmed;
    }
  }
  if (state.run.listen_until <= state.now) stop_listening(state);
}

}  // namespace runglass
