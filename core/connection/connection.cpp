#include "connection/connection.hpp"

#include <algorithm>
#include <utility>

#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "connection/history_reader.hpp"
#include "connection/http.hpp"
#include "thread/ending.hpp"
#include "thread/exchange.hpp"
#include "thread/history.hpp"
#include "thread/progress.hpp"
#include "thread/requests.hpp"
#include "thread/told.hpp"
#include "thread/turn.hpp"

namespace runglass {
namespace {

constexpr std::uint32_t thread_failures_max = 3;

}  // namespace

Connection::Connection(State& state, Protocol& protocol) : state_(state), protocol_(protocol) {}

void Connection::open(EffectId effect, bool resumes) {
  hang_up();
  earlier_body_open_ = phase_ != Phase::closed;
  effect_ = effect;
  advance(PhaseTrigger::opened);
  resumes_ = resumes;
  aborted_ = heard_ = false;
  head_.clear();
  note_sign_of_life();
}

void Connection::note_sign_of_life() {
  stale_ = false;
  deadline_ = state_.now + state_.config.limits.silence_ms;
}

void Connection::new_reader(RequestKind kind, bool found_after_reload) {
  protocol_.begin_response(kind);
  reader_ = std::make_unique<StreamReader>(state_, protocol_, found_after_reload);
  lost_ = false;
  begin_response(state_, kind);
  attempts_ = 0;
}

void Connection::read_thread(const report::Reply& reply) {
  thread_question_ = 0;
  // Changes to a thread that has not been read can damage it, so they go only if it seems that it never will be.
  const bool may_pass = reply.error && (reply.status == 0 || reply.status == 401 || is_transient(reply.status));
  if (may_pass && (reply.status == 401 || ++thread_failures_ < thread_failures_max)) {
    return fail_run(state_, {.code = reply.status == 0 ? "network_error" : "http_error",
                             .message = concat({"The thread could not be read, so nothing was sent: ", *reply.error}),
                             .http_status = reply.status});
  }
  thread_failures_ = 0;
  postpone_request(state_, 0);
  // A thread past the limits is treated as one that could not be read. The request then relies on the page's own copy.
  const std::string text = reply.value.dump();
  const Limits& limits = state_.config.limits;
  const bool too_large = text.size() > limits.event_bytes || has_more_values(text, limits.json_values);
  const Json thread = parse_json(too_large ? std::string_view() : text, limits.json_depth);
  const Json& messages = protocol_.read_thread(thread);
  if (messages.size() > 0) reveal_calls_left_behind(state_, read_snapshot(state_, protocol_, messages));
}

void Connection::post() {
  if (thread_question_ != 0 && deadline_ <= state_.now) read_thread({.error = "No answer came."});
  if (state_.run.due == RequestKind::none) return;
  if (!clear_to_send(state_)) return protocol_.forget_thread();
  const RequestKind kind = posted_kind_ = state_.run.due;
  const bool stream_goes_on = state_.run.responding();
  name_request(state_);
  if (OwnRequest question = protocol_.thread_request(state_)) {
    hang_up();
    thread_question_ = emit(state_, std::move(*question));
    deadline_ = state_.now + status_timeout;
    return postpone_request(state_, deadline_);
  }
  record_request(state_);
  Request request = protocol_.encode(state_);
  for (const Json& body : request.side_bodies) emit(state_, effect::Call{"POST", request.path, body});
  // The page's own tools, such as a provider's web search, are offered beside those that the core lists.
  if (request.body["tools"].is_array()) request.merge.set("tools", "append");
  if (!stream_goes_on) hang_up();
  const EffectId effect = emit(state_, effect::Fetch{request.path, std::move(request.body), state_.run.extra_body,
                                                     request.merge, must_save_first(state_)});
  request_sent(state_, effect);
  if (stream_goes_on) {
    side_posts_.push_back(effect);
    note_sign_of_life();
    return show_progress(state_);
  }
  side_posts_.clear();
  open(effect, false);
  new_reader(kind, false);
}

void Connection::hang_up() {
  if (is_open()) abort_effect(state_, effect_);
  aborted_ = true;
  advance(PhaseTrigger::recovery_over);
}

void Connection::offer_abilities() {
  offer_ways(state_, protocol_.cancel_request().has_value(), protocol_.resume_request().has_value());
}

// The reducer asks for a cancel without knowing how one is sent. If the page has no `cancel` route, each becomes the
// protocol's own request.
void Connection::route_cancels() {
  for (Effect& effect : state_.effects) {
    if (type_of(effect.task) != EffectType::cancel || state_.config.accounts_for_runs) continue;
    effect.task = protocol_.cancel_request().value_or(effect::Call{});
    own_cancels_.push_back(effect.id);
  }
}

void Connection::proceed() {
  const bool outdated = reader_ && !reader_->is_current();
  if (take_hang_up(state_) || outdated || (is_recovering(phase_) && !state_.run.responding())) hang_up();
  if (outdated && phase_ != Phase::closed) advance(PhaseTrigger::disowned);
  if (next_deadline() <= state_.now) {
    if (phase_ == Phase::backing_off) {
      resume();
    } else if (phase_ == Phase::asking_status) {
      recover();
    } else if (phase_ == Phase::reading_error || resumes_ || (phase_ == Phase::reading && state_.can_resume)) {
      // A server that can report a run's status also closes the stream when the run ends. If it is silent but open, the
      // run is only slow, so rejoining it does not count as a failed attempt.
      if (phase_ == Phase::reading && protocol_.status_request()) attempts_ = 0;
      hang_up();
      end({effect_, "silence"});
    } else {
      stale_ = true;
    }
    runglass::proceed(state_);
  }
  route_cancels();
  if (state_.run.due == RequestKind::none) thread_question_ = 0;
  if (request_ready_at(state_) <= state_.now) post();
  show_connection(state_, status());
}

Instant Connection::next_deadline() const {
  // A stream that waits for the user's decision has nothing to say.
  const bool awaits_user = state_.config.live_approvals && waits_for_user(state_.run.status);
  const bool watching = is_open() && !stale_ && !awaits_user && (state_.run.responding() || is_probing());
  return watching || is_recovering(phase_) ? deadline_ : never;
}

ConnectionStatus Connection::status() const {
  const Run& run = state_.run;
  if (is_recovering(phase_)) return ConnectionStatus::reconnecting;
  if (is_open() && run.responding() && resumes_ && phase_ != Phase::reading) return ConnectionStatus::reconnecting;
  if (state_.gap && (run.responding() || run.status == RunStatus::error)) return ConnectionStatus::gap;
  // Once a retry has begun, the response is given up, and neither this page nor the next rejoins it.
  if (lost_ && run.status == RunStatus::error && reader_->is_current()) return ConnectionStatus::lost;
  if (!is_open() || (!run.responding() && run.listen_until == never)) return ConnectionStatus::idle;
  return stale_ ? ConnectionStatus::stale : ConnectionStatus::live;
}

}  // namespace runglass
