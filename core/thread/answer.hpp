#pragma once

#include "thread/state.hpp"

// The message that the run writes.
namespace runglass {

// It is made, below the last message, if the run has none yet.
Message& answer(State& state);
// The same, for a change that views must hear of.
Message& revised_answer(State& state);
Message& add_answer(State& state, Message& parent);
void set_status(State& state, Message& message, MessageStatus status);

// Whether the page's own Stop holds the text still.
inline bool is_frozen(const State& state) { return state.run.stop != StopStatus::none; }

}  // namespace runglass
