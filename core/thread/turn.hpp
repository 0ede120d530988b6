#pragma once

#include "events/events.hpp"
#include "thread/state.hpp"

// How a turn begins, and which message its content goes into.
namespace runglass {

// Asks for an answer to `parent`.
void open_turn(State& state, Message& parent, RequestKind kind, const Json& extra_body);
// Asks for the answer to go on.
void continue_turn(State& state, RequestKind kind);
// A response that no request of ours asked for: it goes on with a turn that waits, or begins one.
void accept_unrequested_response(State& state);
// A run that was found live after a reload.
void rejoin_after_reload(State& state);
// The stream of a run that was given up as lost has come back.
void rejoin_lost_run(State& state);

// The run's answer is no longer on the shown branch.
void leave_run(State& state);

// From here on the server is taken to be at work.
void await_response(Run& run);

Message& answer(State& state);
// The same, for a change that views must hear of.
Message& revised_answer(State& state);
// Tells which message the server is writing. An empty id is content that does not say.
void identify_answer(State& state, std::string_view message_id);
Part& add_part(State& state, PartKind kind, std::string_view id, const Place& place);
// Removes the parts from `first` on, but for calls that had an effect if `keep_effects`.
void remove_parts(State& state, Message& message, std::size_t first, bool keep_effects);

// Whether the page's own Stop holds the text still.
inline bool is_frozen(const State& state) { return state.run.stop != StopStatus::none; }

}  // namespace runglass
