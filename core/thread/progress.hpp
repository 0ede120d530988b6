#pragma once

#include "thread/state.hpp"

// What a live run is doing, and what happens next without anyone asking.
namespace runglass {

// Sets the run's status from its calls.
void show_progress(State& state);
// The response has ended normally: sorts out who answers each call that it left open.
void conclude_response(State& state, const Json& page_calls);
// Does all that is due at this moment: time-outs, look-ups, page tools, the reply to the server, the queue.
void proceed(State& state);
// When `proceed` next has something to do.
Instant next_deadline(const State& state);
// Whether the run has ended or waits for the user, with nothing about to follow.
bool is_settled(const State& state);

}  // namespace runglass
