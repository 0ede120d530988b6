#pragma once

#include "thread/answer.hpp"

// How a turn begins, goes on, and is found again.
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
// The unfinished answer that the shown branch ends with, if the run in hand is another branch's. Else null.
Message* left_answer(const State& state);
// Makes that answer the run's again, ahead of a retry.
void return_to(State& state, Message& left);

// From here on the server is taken to be at work.
void await_response(Run& run);

}  // namespace runglass
