#pragma once

#include "thread/state.hpp"

// What becomes of a loaded conversation's run. The page that saved it has gone, with every effect that it had under
// way. Nothing that was posted or started is done again.
namespace runglass {

// Makes a finished run idle, so that a run which another device has begun can be found.
void forget_finished_run(State& state);
// An imported thread may be old, or anyone's. This stops whatever is open in it, so that opening it starts nothing.
void stop_imported_run(State& state);

// The three steps of taking over, in order. Between them the connection reads the saved stream again, and then ends.
void begin_recovery(State& state);
// `scratch` is the state that the saved stream was read into.
void adopt_saved_stream(State& state, const State& scratch);
void finish_recovery(State& state);

// A state that takes the events of the saved stream, as the loaded one already holds what they did.
State scratch_state(const State& state);

}  // namespace runglass
