#pragma once

#include "events/reports.hpp"
#include "thread/state.hpp"

// The ways in which a run ends: it finishes, the user or the server stops it, or it fails.
namespace runglass {

inline constexpr Failure page_closed{"page_closed", "The page was closed while one of its tools was running."};

void finish_run(State& state);
void stop_run(State& state);
void fail_run(State& state, const Failure& failure);
// As `fail_run`, and stops reading: the server may still be at work.
void abandon_run(State& state, const Failure& failure);
void refuse_many_values(State& state);

// The server's word, on the stream, that the run is over.
void on_server_cancelled(State& state);
void on_finish_after_stop(State& state, bool whole);

// False if no cancel has the reply's id.
bool on_cancel_reply(State& state, const report::Reply& reply);
// Stops waiting for the server's word on a stop, once it is late.
void expire_stop(State& state);

// Closes whatever is open in the answer.
// With `ends_stand`, a last text that the stream has ended is not marked as cut off.
void close_answer(State& state, MessageStatus status, bool ends_stand = false);

}  // namespace runglass
