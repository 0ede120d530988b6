#pragma once

#include <string_view>

#include "events/reports.hpp"
#include "thread/state.hpp"

// What the connection tells the reducer besides events. It changes no state itself.
namespace runglass {

// A protocol may offer its own way to cancel or resume, for as long as it knows the run.
void offer_ways(State& state, bool protocol_cancels, bool protocol_resumes);
void show_connection(State& state, ConnectionStatus status);
// Whether the reducer has asked for the connection to close since the last call.
bool take_hang_up(State& state);

// The request that is due waits until then, for something that the protocol must read first.
void postpone_request(State& state, Instant until);
// A new response begins. Only one that continues a run can still be missing an event of the last.
void begin_response(State& state, RequestKind kind);
void count_event(State& state);
// From the response's headers. An id in the stream takes its place.
void offer_trace_id(State& state, std::string_view id);
void show_loading(State& state, const report::Loading& loading);

// Nothing more will come, so nothing waits for it.
void expect_no_more(State& state);
void on_body_ended(State& state);
// The server closed the stream at its question. Its run lives on, and goes on in the answer to the decision.
void pause_at_question(State& state);
// The stream that was resumed is another run's, so the one in hand is over.
void on_other_run(State& state);

// An empty state to read a server's snapshot of the conversation into.
State snapshot_state(State& state);

}  // namespace runglass
