#pragma once

#include "store/tape.hpp"

// What becomes of a loaded conversation's run, whose page has gone along with every effect that it had under way.
namespace runglass {

// Makes it idle, so that a run which another device has begun can be found.
void forget_finished_run(State& state);

// Goes on as after a dropped connection. Nothing that was posted or started is done again.
void recover(State& state, Connection& connection, const Tape& tape);

// For an import, which may be old or anyone's: stops whatever is open, so that opening it starts nothing.
void disarm(State& state);

}  // namespace runglass
