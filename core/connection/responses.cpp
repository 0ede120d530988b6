// What the page reports of a response: its head, its bytes and its end.
#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "connection/connection.hpp"
#include "connection/http.hpp"
#include "thread/approvals.hpp"
#include "thread/ending.hpp"
#include "thread/exchange.hpp"
#include "thread/turn.hpp"

namespace runglass {
namespace {

constexpr Duration error_body_timeout = 1000;
constexpr std::size_t head_size = 4096;

}  // namespace

// A page that owns its fetch may feed a response that was never asked for, or the rest of a lost one.
void Connection::open_unrequested() {
  const bool goes_on = reader_ && reader_->is_current() && (lost_ || phase_ == Phase::backing_off);
  open(0, goes_on);
  if (goes_on) return rejoin();
  side_posts_.clear();
  accept_unrequested_response(state_);
  new_reader(RequestKind::none, false);
}

void Connection::accept() {
  advance(PhaseTrigger::accepted);
  if (!resumes_) answers_received(state_);
}

void Connection::on_response(const report::Response& response) {
  const auto& [id, status, headers] = response;
  if (is_side_post(id)) {
    if (is_success(status)) return on_decision_accepted(id, headers);
    take_over(id);
  }
  if (id == 0 && (phase_ == Phase::closed || phase_ == Phase::backing_off)) open_unrequested();
  if (!is_mine(id) || phase_ != Phase::requested || aborted_) return;
  http_status_ = status;
  may_pass_ = headers.is("x-should-retry", "true") || (is_transient(status) && !headers.is("x-should-retry", "false"));
  retry_at_ = retry_time(headers, wall_clock(state_)) + state_.clock_set_back;
  if (!is_success(status) || (resumes_ && status == 204)) {
    advance(PhaseTrigger::refused);
    deadline_ = state_.now + error_body_timeout;
    return;
  }
  accept();
  protocol_.read_headers(headers);
  if (!resumes_) offer_trace_id(state_, trace_id_in(headers.string("traceparent")));
}

bool Connection::is_side_post(EffectId id) const { return std::ranges::find(side_posts_, id) != side_posts_.end(); }

// The server has accepted a decision. If its answer is a stream, that may carry the rest of the run, so it stays
// listed. Any other answer is only an acknowledgement.
void Connection::on_decision_accepted(EffectId id, const Json& headers) {
  answers_received(state_);
  if (!is_stream_type(headers.string("content-type"))) std::erase(side_posts_, id);
}

// The run goes on in the answer to a decision, in place of the stream that asked for it.
void Connection::take_over(EffectId id) {
  std::erase(side_posts_, id);
  if (!state_.run.responding()) return abort_effect(state_, id);
  open(id, false);
  new_reader(RequestKind::continuation, false);
}

void Connection::feed(EffectId id, std::string_view bytes) {
  if (is_side_post(id)) take_over(id);
  if (id == 0 && (phase_ == Phase::closed || phase_ == Phase::backing_off)) open_unrequested();
  if (!is_mine(id)) return;
  if (phase_ == Phase::requested) accept();
  if (phase_ == Phase::reading_error || (phase_ == Phase::reading && !reader_->understood_any())) {
    // A 409 may carry the results of calls, which are read whole.
    const std::size_t size_max = http_status_ == 409 ? state_.config.limits.event_bytes : head_size;
    head_ += bytes.substr(0, size_max - std::min(size_max, head_.size()));
  }
  if (phase_ != Phase::reading) return;
  note_sign_of_life();
  const std::size_t news = reader_->news();
  reader_->feed(bytes);
  if (reader_->news() > news) {
    heard_ = true;
    lost_ = false;
    attempts_ = 0;
  }
  // A body that turns out to be a web page will bring no events, so the rest of it is not waited for.
  if (reader_->framer().format() != Framer::Format::markup) return;
  hang_up();
  end({id});
  if (phase_ == Phase::closed) advance(PhaseTrigger::disowned);
}

void Connection::on_loading(const report::Loading& loading) {
  if (!is_mine(loading.id) || !is_open() || !is_active(state_.run.status)) return;
  show_loading(state_, loading);
  note_sign_of_life();
}

void Connection::end(const report::End& end) {
  const auto& [id, error] = end;
  if (std::erase(side_posts_, id) > 0 && state_.run.responding()) {
    if (!error) return answers_received(state_);
    return abandon_run(state_, {"network_error", concat({"The decision may not have reached the server: ", *error})});
  }
  if (id == 0 && reader_ == nullptr) open_unrequested();
  // A page that owns its fetch may report an end without an id. If the latest request has had no response yet, the end
  // belongs to the body before it.
  if (id == 0 && phase_ == Phase::requested && std::exchange(earlier_body_open_, false)) return;
  if (!is_mine(id) || phase_ == Phase::closed || is_recovering(phase_)) return;
  if (phase_ == Phase::reading) reader_->finish();
  const Phase phase = phase_;
  advance(PhaseTrigger::ended);
  if (phase == Phase::ignoring || !reader_->is_current()) return;
  on_body_ended(state_);
  if (!state_.run.responding()) return;
  if (phase == Phase::reading_error) return on_http_error();
  if (phase == Phase::requested && error && !resumes_) {
    lost_ = true;
    return fail_run(state_, {"network_error", concat({"The request failed: ", *error})});
  }
  on_cut(error.has_value());
}

}  // namespace runglass
