#include "thread/exchange.hpp"

#include <utility>

#include "thread/ending.hpp"
#include "thread/progress.hpp"
#include "thread/turn.hpp"

namespace runglass {

void offer_ways(State& state, bool protocol_cancels, bool protocol_resumes) {
  state.can_cancel = state.config.accounts_for_runs || protocol_cancels;
  state.can_resume = state.config.has_resume_route || protocol_resumes;
}

void show_connection(State& state, ConnectionStatus status) { state.connection = status; }

bool take_hang_up(State& state) { return std::exchange(state.hang_up, false); }

void postpone_request(State& state, Instant until) { state.run.due_since = until; }

void begin_response(State& state, RequestKind kind) { state.gap = state.gap && kind == RequestKind::continuation; }

void count_event(State& state) { ++state.events; }

void offer_trace_id(State& state, std::string_view id) {
  Message* const message = state.run.answer;
  if (message == nullptr || !message->trace_id.empty()) return;
  message->trace_id = id;
  state.tree.touch_fields(*message);
}

void show_loading(State& state, const report::Loading& loading) {
  state.run.details.set("loading", Json::object().set("text", loading.text).set("progress", loading.progress));
}

void expect_no_more(State& state) { state.run.more_expected_until = never; }

void on_body_ended(State& state) { state.run.more_expected_until = state.run.listen_until = never; }

void pause_at_question(State& state) {
  conclude_response(state, Json::array());
  expect_no_more(state);
  state.run.exchange = Exchange::unattended;
}

void on_other_run(State& state) {
  if (is_active(state.run.status)) {
    fail_run(state, {.code = "connection_lost",
                     .message = "The stream that was resumed is another run's.",
                     .server = Failure::Server::over});
  }
  state.run.note_server_done();
  accept_unrequested_response(state);
}

State snapshot_state(State& state) {
  State snapshot;
  snapshot.config.seed = make_id(state);
  snapshot.config.limits = state.config.limits;
  return snapshot;
}

}  // namespace runglass
