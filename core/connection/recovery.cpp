// What to do when a response ends and its run has not.
#include <algorithm>
#include <utility>

#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "connection/connection.hpp"
#include "connection/http.hpp"
#include "thread/actions.hpp"
#include "thread/approvals.hpp"
#include "thread/ending.hpp"
#include "thread/exchange.hpp"
#include "thread/progress.hpp"
#include "thread/requests.hpp"
#include "thread/told.hpp"
#include "thread/turn.hpp"

namespace runglass {
namespace {

constexpr Duration first_reconnect = 250;

}  // namespace

void Connection::rejoin() {
  protocol_.begin_body(!protocol_.cursor(reader_->cursor()).empty());
  reader_->reconnect();
}

void Connection::resume() {
  hang_up();
  effect::Resume request{state_.config.thread_id, state_.run.id, std::string(protocol_.cursor(reader_->cursor()))};
  if (const OwnRequest own = protocol_.resume_request(); own && !state_.config.has_resume_route)
    request.path = own->path;
  // The history may be out of date, and a later turn's run must not pass for the answer to its last message.
  if (const Message& last = state_.tree.leaf(); state_.run.status == RunStatus::idle && last.role == Role::user)
    request.turn = last.wire_id();
  open(emit(state_, std::move(request)), true);
  rejoin();
}

void Connection::look_for_live_run(bool only_if_lost) {
  if (phase_ == Phase::backing_off) deadline_ = std::max(state_.now, retry_at_);
  if (phase_ != Phase::closed || is_active(state_.run.status) || !state_.can_resume || retry_at_ > state_.now) return;
  if (lost_ && reader_->is_current()) {
    attempts_ = 0;
    resume();
  } else if (!only_if_lost && state_.config.has_resume_route && state_.run.status == RunStatus::idle) {
    new_reader(RequestKind::none, true);
    resume();
  }
}

void Connection::expect_first_event() {
  if (!reader_->understood_any()) protocol_.begin_response(RequestKind::message);
}

void Connection::on_http_error() {
  if (resumes_) {
    if (!may_pass_) attempts_ = state_.config.limits.reconnects;
    return recover();
  }
  if (http_status_ == 409) {
    const Json refusal = parse_json(head_, state_.config.limits.json_depth);
    if (refusal["error"].is("code", "stale_history") && correct_request(state_, posted_kind_, refusal["operations"]))
      return;
  }
  if (http_status_ == 401) approvals_turned_away(state_);
  // A decision that is refused leaves the run that asked for it alive.
  const bool is_decision = state_.config.live_approvals && posted_kind_ == RequestKind::continuation;
  const bool refused = is_refusal(http_status_) && !is_decision;
  const std::string message =
      describe_body(concat({"The server answered with status ", std::to_string(http_status_)}), head_);
  // A 401 lasts only until the user has signed in again.
  bool recoverable = may_pass_ || http_status_ == 401;
  // Reasoning is bound to more than the history, such as the tools and the account. Without it the thread can go on.
  if (http_status_ == 400 && is_about_signature(head_) && leave_out_signed(state_)) recoverable = true;
  fail_run(state_, {"http_error", message, recoverable, http_status_, retry_at_,
                    refused ? Failure::Server::all_seen : Failure::Server::unknown});
}

// The body has ended, but the run has not. `broken` means a network error, as against a clean close.
void Connection::on_cut(bool broken) {
  // The server closed the stream at an approval just as the user decided, so the run goes on in the decision's answer.
  if (!side_posts_.empty()) return take_over(side_posts_.back());
  if (state_.config.live_approvals && is_allowed(state_, ActionType::approve) && !broken) {
    return pause_at_question(state_);
  }
  // The answer to a decision may be an acknowledgement with no events. That is no error if the run can be resumed.
  const bool decision_receipt = state_.config.live_approvals && state_.can_resume && is_shown(answer(state_));
  const bool only_comments = head_.starts_with(':');
  if (!reader_->understood_any() && !resumes_ && !broken && !decision_receipt &&
      !(only_comments && state_.can_resume)) {
    // Something on the way may have cut the stream before its first event, so the server may be at work.
    if (head_.find_first_not_of(" \t\r\n") == std::string::npos || only_comments) {
      return fail_run(state_, {"empty_response", "The server's answer was empty."});
    }
    if (!head_.starts_with("data:") && !head_.starts_with("id:") && !head_.starts_with("event:")) {
      const std::string message =
          is_old_data_stream(head_)
              ? "The server sends AI SDK 4's data stream. Runglass reads the UI message stream of AI SDK 5 and later."
              : describe_body("The server's answer is not a stream of this protocol's events", head_);
      return fail_run(state_, {.code = "not_a_stream", .message = message, .server = Failure::Server::over});
    }
  }
  if (OwnRequest request = protocol_.status_request(); request && !broken) {
    effect_ = emit(state_, std::move(*request));
    advance(PhaseTrigger::status_asked);
    deadline_ = state_.now + status_timeout;
    return;
  }
  recover();
}

// Schedules the next try to resume the response, or fails the run if there is no way or no try left.
void Connection::recover() {
  offer_abilities();
  if (state_.can_resume && attempts_ < state_.config.limits.reconnects) {
    const Duration wished = reader_->framer().retry();
    advance(PhaseTrigger::broke);
    deadline_ = std::max(retry_at_, state_.now + back_off(wished > 0 ? wished : first_reconnect, attempts_++));
    return;
  }
  advance(PhaseTrigger::recovery_over);
  lost_ = true;
  fail_run(state_, {"connection_lost", "The connection was lost before the answer was complete."});
}

bool Connection::on_reply(const report::Reply& reply) {
  if (std::erase(own_cancels_, reply.id) > 0) {
    if (reply.error) return on_cancel_reply(state_, reply);
    return on_cancel_reply(state_, {reply.id, Json().set_bool("stopped", protocol_.confirms_stop(reply.value))});
  }
  if (reply.id == thread_question_) {
    read_thread(reply);
    return true;
  }
  if (phase_ != Phase::asking_status || reply.id != effect_) return false;
  advance(PhaseTrigger::recovery_over);
  if (!reply.error) protocol_.read_status(reply.value, *reader_);
  expect_no_more(state_);
  if (state_.run.responding()) recover();
  return true;
}

}  // namespace runglass
