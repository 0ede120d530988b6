#pragma once

#include "thread/state.hpp"

// The ways in which a run ends: it finishes, the user or the server stops it, or it fails.
namespace runglass {

void finish_run(State& state);
void stop_run(State& state);
void fail_run(State& state, const Failure& failure);
// As `fail_run`, and stops reading: the server may still be at work.
void abandon_run(State& state, const Failure& failure);
void refuse_many_values(State& state);

// The server's word, on the stream, that the run is over.
void on_server_cancelled(State& state);
void on_finish_after_stop(State& state);

// Asks the backend to stop a run that may be live and that nobody reads. With `insist`, even a second time.
void cancel_if_live(State& state, bool insist);
// `reply` is absent if the request failed. False if no cancel has this id.
bool on_cancel_reply(State& state, EffectId id, const Json& reply);
void expire_cancels(State& state);

// Closes whatever is open in the answer.
void close_answer(State& state, MessageStatus status);

}  // namespace runglass
