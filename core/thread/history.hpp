#pragma once

#include "thread/state.hpp"

// Taking in whole messages: earlier history at the start, and a server's snapshots later.
namespace runglass {

// Between these two, events build history instead of a live run.
void begin_import(State& state);
void end_import(State& state);

// Brings the shown branch into line with `snapshot`. With `prune`, text that it lacks goes.
// Reasoning, data and calls always stay: that a snapshot omits a call does not undo it.
void merge_snapshot(State& state, const State& snapshot, bool prune);

}  // namespace runglass
