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

// `thread` is what a server holds just before the due request, which will drop the branches that do not show. Each call
// there that the page never saw gets its card, so that the user is asked before its work can be repeated.
void reveal_calls_left_behind(State& state, const State& thread);

}  // namespace runglass
