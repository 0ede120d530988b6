#pragma once

#include "thread/state.hpp"

// The request that is due: when it may go, what stops it, and what follows from its being sent or refused.
namespace runglass {

// Never, if no request is due.
Instant request_ready_at(const State& state);
// Call once it is ready. False if it could repeat work that the user has not seen, which ends the run instead.
bool clear_to_send(State& state);
// Call this before encoding the request.
void name_request(State& state);
// Whether it carries a decision, which a stored thread must have saved before it goes, or a reload could repeat it.
bool must_save_first(const State& state);
void request_sent(State& state, EffectId request);
// The server refused it as out of date, and said what became of these calls. Makes it due again, unless that has
// happened too often.
bool correct_request(State& state, RequestKind kind, const Json& operations);

}  // namespace runglass
