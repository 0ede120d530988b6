#include "wire/connection.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "thread/actions.hpp"
#include "thread/approvals.hpp"
#include "thread/ending.hpp"
#include "thread/progress.hpp"
#include "thread/turn.hpp"
#include "wire/http.hpp"

namespace runglass {
namespace {

constexpr Duration first_reconnect = 250;
constexpr Duration error_body_timeout = 1000;
constexpr Duration status_timeout = 5000;
constexpr std::size_t head_size = 4096;

}  // namespace

Connection::Connection(State& state, Protocol& protocol)
    : state_(state),
      protocol_(protocol),
      cancel_configured_(state.config.can_cancel),
      resume_configured_(state.config.can_resume) {}

void Connection::open(EffectId effect, bool resumes) {
  hang_up();
  earlier_body_open_ = phase_ != Phase::closed;
  effect_ = effect;
  phase_ = Phase::requested;
  resumes_ = resumes;
  aborted_ = heard_ = stale_ = false;
  head_.clear();
  deadline_ = state_.now + state_.config.limits.silence_ms;
}

void Connection::new_reader(RequestKind kind, bool found_after_reload) {
  protocol_.begin_response(kind);
  reader_ = std::make_unique<StreamReader>(state_, protocol_, found_after_reload);
  lost_ = state_.gap = false;
  attempts_ = 0;
  side_posts_.clear();
}

// A page that owns its fetch may feed a response that was never asked for, or the rest of a lost one.
void Connection::open_unrequested() {
  const bool goes_on = reader_ && reader_->is_current() && (lost_ || phase_ == Phase::backing_off);
  open(0, goes_on);
  if (goes_on) return reader_->reconnect();
  accept_unrequested_response(state_);
  new_reader(RequestKind::none, false);
}

void Connection::post() {
  const RequestKind kind = state_.run.due;
  const bool stream_goes_on = state_.run.responding;
  name_request(state_);
  Request request = protocol_.encode(state_);
  for (const Json& body : request.side_bodies) {
    Json call;
    emit(state_, EffectType::call, std::move(call.set("method", "POST").set("path", request.path).set("body", body)));
  }
  Json fields;
  fields.set_if_any("path", request.path).set("body", std::move(request.body)).set("extra", state_.run.extra_body);
  if (!stream_goes_on) hang_up();
  const EffectId effect = emit(state_, EffectType::fetch, std::move(fields));
  request_sent(state_);
  if (stream_goes_on) {
    side_posts_.push_back(effect);
    return show_progress(state_);
  }
  open(effect, false);
  new_reader(kind, false);
}

void Connection::resume() {
  hang_up();
  Json fields;
  fields.set("threadId", state_.config.thread_id)
      .set("runId", state_.run.id)
      .set_if_any("lastEventId", reader_->cursor());
  if (!resume_configured_) fields.set("path", protocol_.resume_request()["path"]);
  open(emit(state_, EffectType::resume, std::move(fields)), true);
  reader_->reconnect();
}

void Connection::look_for_live_run(bool only_if_lost) {
  if (phase_ == Phase::backing_off) deadline_ = std::max(state_.now, retry_at_);
  if (phase_ != Phase::closed || is_active(state_.run.status) || !state_.config.can_resume || retry_at_ > state_.now)
    return;
  if (lost_ && reader_->is_current()) {
    attempts_ = 0;
    resume();
  } else if (!only_if_lost && resume_configured_ && state_.run.status == RunStatus::idle) {
    new_reader(RequestKind::none, true);
    resume();
  }
}

void Connection::hang_up() {
  if (is_open()) abort_effect(state_, effect_);
  aborted_ = true;
  if (phase_ > Phase::ignoring) phase_ = Phase::closed;
}

void Connection::accept() {
  phase_ = Phase::reading;
  if (!resumes_) answers_received(state_);
}

void Connection::on_response(EffectId id, std::uint32_t status, const Json& headers) {
  if (std::erase(side_posts_, id) > 0) return on_side_response(id, status, headers);
  if (id == 0 && (phase_ == Phase::closed || phase_ == Phase::backing_off)) open_unrequested();
  if (!is_mine(id) || phase_ != Phase::requested || aborted_) return;
  http_status_ = status;
  retry_at_ = retry_time(headers.string("retry-after"), state_.now);
  if (!is_success(status) || (resumes_ && status == 204)) {
    phase_ = Phase::reading_error;
    deadline_ = state_.now + error_body_timeout;
    return;
  }
  accept();
  protocol_.read_headers(headers);
  const std::string_view trace_id = trace_id_in(headers.string("traceparent"));
  if (Message* message = state_.run.answer; !resumes_ && message != nullptr && message->trace_id.empty()) {
    message->trace_id = trace_id;
    state_.tree.touch_fields(*message);
  }
}

// The answer to a decision is either a mere receipt, or a stream that takes over from the open one.
void Connection::on_side_response(EffectId id, std::uint32_t status, const Json& headers) {
  if (!state_.run.responding) return abort_effect(state_, id);
  if (is_success(status) && !is_stream_type(headers.string("content-type"))) return answers_received(state_);
  open(id, false);
  reader_->reconnect();
  on_response(id, status, headers);
}

void Connection::feed(EffectId id, std::string_view bytes) {
  if (id == 0 && (phase_ == Phase::closed || phase_ == Phase::backing_off)) open_unrequested();
  if (!is_mine(id)) return;
  if (phase_ == Phase::requested) accept();
  if (phase_ == Phase::reading_error || (phase_ == Phase::reading && !reader_->understood_any())) {
    head_ += bytes.substr(0, head_size - head_.size());
  }
  if (phase_ != Phase::reading) return;
  stale_ = false;
  deadline_ = state_.now + state_.config.limits.silence_ms;
  const std::size_t news = reader_->news();
  reader_->feed(bytes);
  if (reader_->news() > news) {
    heard_ = true;
    lost_ = false;
    attempts_ = 0;
  }
  if (reader_->framer().format() != Framer::Format::markup) return;
  hang_up();
  end(id, {});
  if (phase_ == Phase::closed) phase_ = Phase::ignoring;
}

void Connection::on_loading(EffectId id, const Json& report) {
  if (!is_mine(id) || !is_open() || !is_active(state_.run.status)) return;
  Json loading = Json::object();
  state_.run.details.set("loading", std::move(loading.set("text", report["text"]).set("progress", report["progress"])));
  stale_ = false;
  deadline_ = state_.now + state_.config.limits.silence_ms;
}

void Connection::end(EffectId id, const Json& error) {
  if (std::erase(side_posts_, id) > 0 && state_.run.responding) {
    return abandon_run(state_,
                       {"network_error", concat({"The decision may not have reached the server: ", error.string()})});
  }
  if (id == 0 && reader_ == nullptr) open_unrequested();
  // An end that names no request, and comes before any sign of the latest, is that of the body before it.
  if (id == 0 && phase_ == Phase::requested && std::exchange(earlier_body_open_, false)) return;
  if (!is_mine(id) || phase_ == Phase::closed || phase_ > Phase::ignoring) return;
  if (phase_ == Phase::reading) reader_->finish();
  const Phase phase = std::exchange(phase_, Phase::closed);
  if (phase == Phase::ignoring || !reader_->is_current()) return;
  state_.run.linger_until = state_.run.listen_until = never;
  if (!state_.run.responding) return;
  if (phase == Phase::reading_error) return on_http_error();
  if (phase == Phase::requested && error.present() && !resumes_) {
    lost_ = true;
    return fail_run(state_, {"network_error", concat({"The request failed: ", error.string()})});
  }
  on_cut(error);
}

void Connection::on_http_error() {
  if (resumes_) {
    if (!is_transient(http_status_)) attempts_ = state_.config.limits.reconnects;
    return recover();
  }
  // A gateway's failure says nothing of the server behind it.
  state_.run.server_live = http_status_ == 502 || http_status_ == 504;
  const std::string message =
      describe_body(concat({"The server answered with status ", std::to_string(http_status_)}), head_);
  fail_run(state_, {"http_error", message, is_transient(http_status_), http_status_, retry_at_});
}

// The body is over, and the run is not.
void Connection::on_cut(const Json& error) {
  if (state_.config.live_approvals && is_allowed(state_, ActionType::approve) && !error.present()) {
    conclude_response(state_, Json::array());
    state_.run.linger_until = never;
    state_.run.server_live = true;
    return;
  }
  const bool decision_receipt = state_.config.live_approvals && state_.config.can_resume && is_shown(answer(state_));
  const bool only_comments = head_.starts_with(':');
  if (!reader_->understood_any() && !resumes_ && !error.present() && !decision_receipt &&
      !(only_comments && state_.config.can_resume)) {
    state_.run.server_live = only_comments;
    if (head_.find_first_not_of(" \t\r\n") == std::string::npos || only_comments) {
      return fail_run(state_, {"empty_response", "The server's answer was empty."});
    }
    if (!head_.starts_with("data:") && !head_.starts_with("id:") && !head_.starts_with("event:")) {
      return fail_run(state_, {"not_a_stream",
                               describe_body("The server's answer is not a stream of this protocol's events", head_)});
    }
    state_.run.server_live = true;
  }
  if (Json request = protocol_.status_request(); request.present()) {
    effect_ = emit(state_, EffectType::call, std::move(request));
    phase_ = Phase::asking_status;
    deadline_ = state_.now + status_timeout;
    return;
  }
  recover();
}

void Connection::recover() {
  offer_abilities();
  if (state_.config.can_resume && attempts_ < state_.config.limits.reconnects) {
    const Duration wished = reader_->framer().retry();
    phase_ = Phase::backing_off;
    deadline_ = std::max(retry_at_, state_.now + back_off(wished > 0 ? wished : first_reconnect, attempts_++));
    return;
  }
  phase_ = Phase::closed;
  lost_ = true;
  fail_run(state_, {"connection_lost", "The connection was lost before the answer was complete."});
}

bool Connection::on_reply(EffectId id, const Json& reply) {
  if (std::erase(own_cancels_, id) > 0) {
    Json answer;
    if (!reply["error"].present()) answer.set_bool("stopped", protocol_.confirms_stop(reply["value"]));
    return on_cancel_reply(state_, id, answer);
  }
  if (phase_ != Phase::asking_status || id != effect_) return false;
  phase_ = Phase::closed;
  if (!reply["error"].present()) protocol_.read_status(reply["value"], *reader_);
  state_.run.linger_until = never;
  if (state_.run.responding) recover();
  return true;
}

void Connection::offer_abilities() {
  state_.config.can_cancel = cancel_configured_ || protocol_.cancel_request().present();
  state_.config.can_resume = resume_configured_ || protocol_.resume_request().present();
}

// Where the page configured no cancel, the protocol's own request does the job.
void Connection::route_cancels() {
  for (Effect& effect : state_.effects) {
    if (effect.type != EffectType::cancel || cancel_configured_) continue;
    effect.type = EffectType::call;
    effect.fields = protocol_.cancel_request();
    own_cancels_.push_back(effect.id);
  }
}

void Connection::proceed() {
  const bool outdated = reader_ && !reader_->is_current();
  if (std::exchange(state_.hang_up, false) || outdated || (phase_ > Phase::ignoring && !state_.run.responding))
    hang_up();
  if (outdated && phase_ != Phase::closed) phase_ = Phase::ignoring;
  if (next_deadline() <= state_.now) {
    if (phase_ == Phase::backing_off) {
      resume();
    } else if (phase_ == Phase::asking_status) {
      recover();
    } else if (phase_ == Phase::reading_error || resumes_ || (phase_ == Phase::reading && state_.config.can_resume)) {
      hang_up();
      end(effect_, Json::of_string("silence"));
    } else {
      stale_ = true;
    }
    runglass::proceed(state_);
  }
  route_cancels();
  if (request_ready_at(state_) <= state_.now) post();
  state_.connection = status();
}

Instant Connection::next_deadline() const {
  const bool watching = is_open() && !stale_ && (state_.run.responding || is_probing());
  return watching || phase_ > Phase::ignoring ? deadline_ : never;
}

ConnectionStatus Connection::status() const {
  const Run& run = state_.run;
  if (phase_ > Phase::ignoring) return ConnectionStatus::reconnecting;
  if (is_open() && run.responding && resumes_ && phase_ != Phase::reading) return ConnectionStatus::reconnecting;
  if (state_.gap && (run.responding || run.status == RunStatus::error)) return ConnectionStatus::gap;
  if (lost_ && run.status == RunStatus::error) return ConnectionStatus::lost;
  if (!is_open() || (!run.responding && run.listen_until == never)) return ConnectionStatus::idle;
  return stale_ ? ConnectionStatus::stale : ConnectionStatus::live;
}

}  // namespace runglass
